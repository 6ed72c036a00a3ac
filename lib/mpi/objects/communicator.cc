#include "lib/mpi/objects/communicator.hpp"

#include <algorithm>
#include <utility>

namespace tilecast::mpi {
namespace {

/// Keeps the numbers of these teams apart from those of another interface.
constexpr std::uint64_t numbering = 0x6d70692d7465616dU;

/// The world sets aside so many runs of its lines, each one part in `pool_share`.
constexpr int pool_runs = 3;
constexpr std::size_t pool_share = 5;
constinit bool has_pool = false;

/// Only the world can add to its pool, and a program may make all later communicators from its
/// first. So the whole pool is made at once. MPI_COMM_SELF keeps it from being given back.
void make_pool(Call& call, lib::TeamState& world) {
  // What follows stops every thread, so all ranks must be about to do it.
  call.barrier(world);
  for (int run = 0; run < pool_runs; ++run) process.backend->teams().extend_pool(world, pool_share);
}

Ref<Communicator> make(Communicator& parent, std::span<const int> cores, std::uint64_t number) {
  const lib::TeamState& world = process.backend->world();
  if (std::find(cores.begin(), cores.end(), world.rank) == cores.end()) return {};
  const bool is_all =
      std::cmp_equal(cores.size(), world.group.size) && std::is_sorted(cores.begin(), cores.end());
  Ref<Communicator> made = new Communicator(process.backend->teams().team_of(
      parent.team, is_all ? cores.first(0) : cores, lib::derive_id(numbering, number)));
  made->handler = parent.handler;
  return made;
}

}  // namespace

Communicator::Communicator(lib::TeamState& its_team) : ErrorOwner(own_kind), team(its_team) {
  rank = team.rank;
  size = team.group.size;
}

Communicator::~Communicator() { process.backend->teams().destroy(team, /*later=*/false); }

std::vector<int> Communicator::cores() const {
  std::vector<int> all;
  for (int member = 0; member < size; ++member) all.push_back(team.group.core(member));
  return all;
}

Communicator& other_communicator_of(MPI_Comm handle) {
  if (handle == MPI_COMM_SELF) return *process.self;
  if (auto* const found = find<Communicator>(handle)) return *found;
  fail_handle(MPI_ERR_COMM, "communicator", "MPI_COMM_NULL", handle == MPI_COMM_NULL);
}

void make_predefined_communicators() {
  process.world = new Communicator(process.backend->world());
  process.world->predefine(MPI_COMM_WORLD);
  process.world->name = "MPI_COMM_WORLD";
  const Ref<Communicator> self = make(*process.world, {&process.world->rank, 1}, 0);
  self->predefine(MPI_COMM_SELF);
  self->name = "MPI_COMM_SELF";
  process.self = self.get();
}

Ref<Communicator> make_child(Call* call, Communicator& parent, std::span<const int> cores) {
  const std::uint64_t number = ++parent.children;
  if (call != nullptr && &parent == process.world && !std::exchange(has_pool, true)) {
    make_pool(*call, parent.team);
  }
  return make(parent, cores, number);
}

Ref<Communicator> make_child_of_group(Communicator& parent, std::span<const int> cores, int tag) {
  const std::uint64_t key = lib::derive_id(static_cast<std::uint64_t>(tag), cores);
  return make(parent, cores, lib::derive_id(key, ++parent.children_of_groups[key]));
}

void publish(const Ref<Communicator>& made, MPI_Comm& handle) {
  handle = MPI_COMM_NULL;
  if (made) made->publish(handle);
}

}  // namespace tilecast::mpi
