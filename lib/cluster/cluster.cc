// Joins a job to its cluster, as a team whose collectives cross from chip to chip through MPI.
#include "tilecast/cluster.hpp"

#include <array>
#include <memory>

#include "lib/cluster/inter_chip_collective.hpp"
#include "lib/cxx/calls/arguments.hpp"

namespace tilecast::detail {
namespace {

/// What all of a core's cluster teams share.
struct SharedLink {
  std::unique_ptr<lib::cluster::MpiLink> link;  ///< Only on the chip's gateway, its core 0.
  int channels = 0;
};

class ClusterTeam final : public TeamState, public lib::Bridge {
 public:
  ClusterTeam(TeamState& local, std::shared_ptr<SharedLink> shared, int chip, int chips)
      : TeamState{.backend = local.backend,
                  .bridge = this,
                  .group = {.chip = local.group.chip, .size = chips * local.group.size},
                  .rank = (chip * local.group.size) + local.rank,
                  .id = local.id},
        local_(local),
        shared_(std::move(shared)),
        channel_(shared_->channels++ % most_channels) {}

  void perform(const lib::Invocation& invocation) override {
    check_algorithm(invocation);
    if (invocation.empty()) return;
    lib::cluster::InterChipCollective(local_, shared_->link.get(), *this, channel_, invocation)
        .run();
  }

  TeamState& duplicate(std::size_t mpb_bytes) override {
    const int cores = local_.group.size;
    TeamState& local = backend->teams().split(local_, {}, {lib::MpbClaim::Kind::stream, mpb_bytes});
    return *new ClusterTeam(local, shared_, rank / cores, group.size / cores);
  }

  void destroy(bool unwinding) override {
    const std::unique_ptr<ClusterTeam> self(this);
    if (!local_.is_world()) return lib::destroy_team(local_, unwinding);
    if (unwinding) return backend->fail_later("an exception destroyed the cluster");
    const lib::Observed observed(
        *backend, lib::call_of(*this, mpb::CallKind::collective, "~Cluster", {nullptr, 0}));
    if (shared_.use_count() > 1) backend->fail("a cluster is destroyed before its streams");
    // If a core fails from here on, no other chip needs it any more.
    perform({.problem = {.op = collectives::Op::barrier}});
    if (shared_->link) shared_->link->finish();
  }

 private:
  static constexpr int most_channels = 32'767;  // The least MPI_TAG_UB that MPI allows.

  /// A named algorithm applies to the on-chip stage that runs the same collective. An allreduce and
  /// an allgather have no such stage.
  void check_algorithm(const lib::Invocation& call) const {
    const collectives::Op op = call.problem.op;
    if (op != collectives::Op::allreduce && op != collectives::Op::allgather) return;
    if (call.algorithm.empty() || call.algorithm == lib::planners_choice) return;
    backend->fail("across chips this call has no choice of algorithm, so it cannot run '",
                  call.algorithm, "'");
  }

  TeamState& local_;
  std::shared_ptr<SharedLink> shared_;
  int channel_;
};

}  // namespace

TeamState& join_cluster(TeamState& world, Site site) {
  lib::Backend& backend = *world.backend;
  const lib::Observed observed(backend,
                               lib::call_of(world, mpb::CallKind::collective, "Cluster", site));
  if (!world.is_world()) backend.fail("a cluster is made of the world, not of a split team");

  auto shared = std::make_shared<SharedLink>();
  std::array<int, 2> place{};
  if (world.rank == 0) {
    shared->link = std::make_unique<lib::cluster::MpiLink>(backend);
    place = {shared->link->chip(), shared->link->chips()};
  }
  auto* bytes = reinterpret_cast<std::byte*>(place.data());
  backend.collectives().perform(
      world,
      {.problem = {.op = collectives::Op::broadcast, .group = &world.group, .bytes = sizeof place},
       .input = bytes,
       .output = bytes,
       .algorithm = lib::planners_choice});

  auto* team = new ClusterTeam(world, std::move(shared), place[0], place[1]);
  lib::require_agreement(*team, "core counts", static_cast<std::size_t>(world.group.size));
  lib::require_agreement(*team, "MPB sizes", backend.chip().mpb_bytes);
  const lib::Extremes emulated = lib::extremes(*team, backend.clock().emulated_link() ? 1 : 0);
  if (emulated.least != emulated.most) backend.fail("some chips are emulated and some are not");
  return *team;
}

void leave_cluster(TeamState& cluster, bool unwinding) { cluster.bridge->destroy(unwinding); }

}  // namespace tilecast::detail
