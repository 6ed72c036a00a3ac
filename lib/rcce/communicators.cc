// Communicators. Each set of members is recorded once and for ever, so a communicator can be
// copied freely, and splitting in a loop costs nothing after the first time.
#include <algorithm>
#include <new>

#include "lib/cxx/calls/arguments.hpp"
#include "lib/rcce/session.hpp"

RCCE_COMM RCCE_COMM_WORLD;

namespace tilecast::rcce {
namespace {

/// Teams take an eighth each of the MPB that is free, until half of it is gone. Groups that come
/// later have no team.
constexpr std::size_t team_share = 8;
constexpr int most_divisions = 5;
constexpr std::size_t least_team_lines = 4;

struct MemberSet {
  std::span<int> members;
  lib::TeamState* team = nullptr;
  MemberSet* next = nullptr;
};

MemberSet* member_sets = nullptr;
int divisions = 0;

MemberSet& member_set_of(int (*color)(int rank, void* aux), void* aux) {
  const auto bytes = static_cast<std::size_t>(cores()) * sizeof(int);
  int* const first = static_cast<int*>(lib::reserve_private(backend(), bytes));
  int* last = first;
  const int own = color(self(), aux);
  for (int rank = 0; rank < cores(); ++rank) {
    if (rank == self() || color(rank, aux) == own) *last++ = rank;
  }
  for (MemberSet* known = member_sets; known != nullptr; known = known->next) {
    if (std::equal(first, last, known->members.begin(), known->members.end())) {
      backend().arena().release(first);
      return *known;
    }
  }
  member_sets = new (lib::reserve_private(backend(), sizeof(MemberSet)))
      MemberSet{{first, last}, nullptr, member_sets};
  return *member_sets;
}

RCCE_COMM communicator_of(const MemberSet& group) {
  const std::span<int> members = group.members;
  return {.size = static_cast<int>(members.size()),
          .my_rank =
              static_cast<int>(std::find(members.begin(), members.end(), self()) - members.begin()),
          .initialized = RCCE_COMM_INITIALIZED,
          .member = members.data(),
          .team = group.team};
}

/// Collective over the world.
void find_team(MemberSet& group) {
  lib::Backend& library = backend();
  lib::TeamState& world = library.world();
  const bool lacks_team = group.team == nullptr && group.members.size() > 1;
  if (lib::extremes(world, lacks_team ? 1 : 0).most == 0) return;
  const std::size_t bytes = library.teams().available(world) / team_share;
  if (divisions == most_divisions || bytes < least_team_lines * library.chip().line_bytes) return;
  ++divisions;
  group.team = &library.teams().split(world, group.members, bytes);
}

int check(const RCCE_COMM& comm, const int* result) {
  if (comm.initialized != RCCE_COMM_INITIALIZED) return RCCE_ERROR_COMM_INITIALIZED;
  return result != nullptr ? RCCE_SUCCESS : RCCE_ERROR_VAL_UNDEFINED;
}

}  // namespace

void init_world() {
  MemberSet& world = member_set_of([](int /*rank*/, void* /*aux*/) { return 0; }, nullptr);
  world.team = &backend().world();
  RCCE_COMM_WORLD = communicator_of(world);
}

RCCE_COMM same_color(int (*color)(int rank, void* aux), void* aux) {
  return communicator_of(member_set_of(color, aux));
}

}  // namespace tilecast::rcce

using namespace tilecast;
using namespace tilecast::rcce;

int RCCE_comm_split(int (*color)(int rank, void* aux), void* aux, RCCE_COMM* comm) {
  if (comm == nullptr || color == nullptr)
    return return_error(Topic::synch, RCCE_ERROR_COMM_UNDEFINED);
  MemberSet& group = member_set_of(color, aux);
  const auto observed = observe(mpb::CallKind::collective, "RCCE_comm_split");
  find_team(group);
  *comm = communicator_of(group);
  return RCCE_SUCCESS;
}

int RCCE_comm_free(RCCE_COMM* comm) {
  if (comm == nullptr) return return_error(Topic::synch, RCCE_ERROR_COMM_UNDEFINED);
  if (const int error = check(*comm, &comm->size)) return return_error(Topic::synch, error);
  comm->initialized = RCCE_COMM_NOT_INITIALIZED;
  return RCCE_SUCCESS;
}

int RCCE_comm_size(RCCE_COMM comm, int* size) {
  if (const int error = check(comm, size)) return return_error(Topic::comm, error);
  *size = comm.size;
  return RCCE_SUCCESS;
}

int RCCE_comm_rank(RCCE_COMM comm, int* rank) {
  if (const int error = check(comm, rank)) return return_error(Topic::comm, error);
  *rank = comm.my_rank;
  return RCCE_SUCCESS;
}
