// Communicators. Each set of members is recorded once and for ever, so a communicator can be
// copied freely, and splitting in a loop costs nothing after the first time.
#include <algorithm>
#include <new>
#include <utility>

#include "lib/rcce/session.hpp"
#include "lib/runtime/agreement.hpp"

RCCE_COMM RCCE_COMM_WORLD;

namespace tilecast::rcce {
namespace {

/// The part of the free MPB that a busy communicator borrows. The program may need the rest.
constexpr std::size_t pool_share = 9;

struct MemberSet {
  std::span<int> members;
  lib::TeamState* team = nullptr;
  MemberSet* next = nullptr;
  bool has_been_split = false;  ///< `RCCE_comm_split` has returned it before.
};

MemberSet* member_sets = nullptr;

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
  const std::span members(first, last);
  lib::TeamState& world = backend().world();
  lib::TeamState& team =
      last - first == cores() ? world : backend().teams().team_of(world, members);
  member_sets = new (lib::reserve_private(backend(), sizeof(MemberSet)))
      MemberSet{members, &team, member_sets};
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
void make_room_for(MemberSet& group) {
  lib::TeamState& world = backend().world();
  const bool is_new = !std::exchange(group.has_been_split, true) && group.team != &world &&
                      group.members.size() > 1;
  if (lib::extremes(world, is_new ? 1 : 0).most > 0)
    backend().teams().extend_pool(world, pool_share);
}

int check(const RCCE_COMM& comm, const int* result) {
  if (comm.initialized != RCCE_COMM_INITIALIZED) return RCCE_ERROR_COMM_INITIALIZED;
  return result != nullptr ? RCCE_SUCCESS : RCCE_ERROR_VAL_UNDEFINED;
}

}  // namespace

void init_world() {
  RCCE_COMM_WORLD = same_color([](int /*rank*/, void* /*aux*/) { return 0; }, nullptr);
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
  make_room_for(group);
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
