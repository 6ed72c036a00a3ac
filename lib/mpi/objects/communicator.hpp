// A communicator is a team of the runtime's. All but the world borrow their lines.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "lib/mpi/objects/named.hpp"
#include "lib/mpi/objects/process.hpp"

namespace tilecast::mpi {

inline constexpr int largest_tag = (1 << 30) - 1;

struct Topology {
  int kind = MPI_UNDEFINED;
  std::vector<int> extents = {};
  std::vector<int> periods = {};
  /// The neighbours. In a grid each dimension has two, either of which may be MPI_PROC_NULL.
  std::vector<int> sources = {};
  std::vector<int> destinations = {};
  bool weighted = false;
  std::vector<int> source_weights = {};
  std::vector<int> destination_weights = {};
};

struct Communicator : ErrorOwner {
  static constexpr Kind own_kind = Kind::communicator;

  explicit Communicator(lib::TeamState& its_team);
  ~Communicator() override;

  /// By rank.
  [[nodiscard]] std::vector<int> cores() const;
  /// `role` is such as "destination".
  [[nodiscard]] int core_of(int member, const char* role, int code = MPI_ERR_RANK) const {
    if (member < 0 || member >= size) {
      fail(code, "the %s %d is outside the ranks 0 to %d", role, member, size - 1);
    }
    return team.group.core(member);
  }

  lib::TeamState& team;
  Topology topology;
  /// How many communicators have been made from it: by all members, and by each group and tag.
  std::uint64_t children = 0;
  std::map<std::uint64_t, std::uint64_t> children_of_groups;
};

Communicator& other_communicator_of(MPI_Comm handle);

inline Communicator& communicator_of(MPI_Comm handle) {
  return handle == MPI_COMM_WORLD ? *process.world : other_communicator_of(handle);
}

/// Makes MPI_COMM_WORLD and MPI_COMM_SELF.
void make_predefined_communicators();

/// Every member of `parent` calls it. Null on a core that is not among `cores`. Without a `call`
/// it waits for no other core.
Ref<Communicator> make_child(Call* call, Communicator& parent, std::span<const int> cores);
/// Only `cores` call it.
Ref<Communicator> make_child_of_group(Communicator& parent, std::span<const int> cores, int tag);

/// Gives the program a communicator, or MPI_COMM_NULL.
void publish(const Ref<Communicator>& made, MPI_Comm& handle);

void call_error_handler(Site site, const ErrorOwner& owner, int code);

struct Group : Object {
  static constexpr Kind own_kind = Kind::group;

  explicit Group(std::vector<int> its_cores) : Object(own_kind), cores(std::move(its_cores)) {}

  std::vector<int> cores;  ///< By rank.
};

Group& group_of(MPI_Group handle);
void publish_group(std::vector<int> cores, MPI_Group& handle);
/// MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL.
int compare_cores(const std::vector<int>& one, const std::vector<int>& other);
/// The ranks in `members` of the group's cores, all of which must be there.
std::vector<int> ranks_in(const Communicator& members, const Group& group);

}  // namespace tilecast::mpi
