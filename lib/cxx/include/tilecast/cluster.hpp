// Several chips as one: `mpirun --bind-to none -n 2 tilecast run -n 48 ./app`.
// Link with tilecast-mpi.
#pragma once

#include "tilecast/team.hpp"

namespace tilecast {
namespace detail {

TeamState& join_cluster(TeamState& world, Site site);
void leave_cluster(TeamState& cluster, bool unwinding);

}  // namespace detail

/// The cores of all the jobs that `mpirun` started, chip after chip. Making and destroying it are
/// collective over all of them, and a program does so once. Each chip's core 0 talks to MPI,
/// which it initialises and finalises unless the program has. The calls are those of `Team`.
///
/// A stream's rounds are blocking collectives here, and move only inside that stream's own calls.
/// So all cores must use several streams in the same order, and flush at the same places.
class Cluster : private Team {
 public:
  explicit Cluster(Team& world, detail::Site site = {})
      : Team(detail::join_cluster(state_of(world), site)), cores_(world.size()) {}
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster() { detail::leave_cluster(*team_.state, detail::unwinding()); }

  using Team::rank;
  using Team::size;
  [[nodiscard]] int chip() const { return rank() / cores_; }
  [[nodiscard]] int chips() const { return size() / cores_; }

  using Team::allgather;
  using Team::allreduce;
  using Team::barrier;
  using Team::broadcast;
  using Team::reduce;

  using Team::open_allgather;
  using Team::open_allreduce;
  using Team::open_broadcast;
  using Team::open_reduce;

 private:
  int cores_;
};

}  // namespace tilecast
