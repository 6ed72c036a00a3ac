#include "lib/shmem/calls/teams.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "lib/runtime/team_ids.hpp"
#include "lib/shmem/calls/transfers.hpp"

namespace tilecast::shmem {
namespace {

/// Each run of a parent's pool takes one part in this many of its free lines.
constexpr std::size_t pool_share = 5;

template <class T>
class Handles {
 public:
  T& make() {
    if (unused_.empty()) return all_.emplace_back();
    T& result = *unused_.front();
    unused_.pop_front();
    return result;
  }
  void recycle(T& object) {
    object = {};
    unused_.push_back(&object);
  }
  [[nodiscard]] std::deque<T>& all() { return all_; }

 private:
  std::deque<T> all_;
  std::deque<T*> unused_;
};

struct Registry {
  Team world;
  Team shared;  ///< Made when it is first used.
  Handles<Team> teams;
  Handles<Context> contexts;
  std::map<shmem_team_t, std::set<Context*>> contexts_by_team;
  std::map<std::tuple<int, int, int>, lib::TeamState*> sets;
};

Registry& registry() {
  static auto* const result = new Registry;
  return *result;
}

/// Empty unless they are distinct ranks of `parent`.
std::vector<int> cores_of(const lib::TeamState& parent, std::int64_t start, std::int64_t stride,
                          int size) {
  std::vector<int> cores;
  if (size > parent.group.size || (stride == 0 && size > 1)) return cores;
  for (int index = 0; index < size; ++index) {
    const std::int64_t rank = start + index * stride;
    if (rank < 0 || rank >= parent.group.size) return {};
    cores.push_back(parent.group.core(static_cast<int>(rank)));
  }
  return cores;
}

bool has_this_pe(const std::vector<int>& cores) {
  return std::ranges::find(cores, process.backend->world().rank) != cores.end();
}

/// Natively all PEs reach each other through pointers, and on an emulated chip none do.
lib::TeamState& make_shared_team(lib::TeamState& all) {
  const bool coherent = process.backend->chip().capabilities.coherent;
  if (coherent && !process.any_pe_has_threads) return all;
  const std::vector<int> cores =
      coherent ? cores_of(all, 0, 1, all.group.size) : std::vector{all.rank};
  return process.backend->teams().team_of(all, cores, /*number=*/1);
}

/// Collective over `parent`, for the observer and for the MPB. `arguments` is a digest.
int split(Site site, Team& parent, std::uint64_t arguments, std::initializer_list<Child> children) {
  lib::Teams& teams = process.backend->teams();
  const Entry entry(*process.backend, [&] {
    mpb::Call call = entry::call_at(site, *parent.state, mpb::CallKind::collective);
    call.counts = arguments;
    return call;
  });
  for (const Child& child : children) {
    const std::vector<int> cores = cores_of(*parent.state, child.start, child.stride, child.size);
    if (cores.empty()) {
      explain(site,
              base::Text("a team of ", child.size, " from ", child.start, " at a stride of ",
                         child.stride, " does not lie in a parent of ", parent.state->group.size)
                  .view());
      return 1;
    }
    // That waits for the other PEs, and would stop their threads.
    if (!process.any_pe_has_threads) teams.extend_pool(*parent.state, pool_share);
    // SHMEM_TEAM_SHARED may be the world, so its children are numbered apart.
    const std::uint64_t number = 2 * ++parent.splits + (&parent == &registry().shared ? 1 : 0);
    if (!has_this_pe(cores)) continue;
    Team& team = registry().teams.make();
    team.state = &teams.team_of(*parent.state, cores, number);
    if ((child.mask & SHMEM_TEAM_NUM_CONTEXTS) != 0 && child.config != nullptr) {
      team.num_contexts = child.config->num_contexts;
    }
    *child.result = &team;
  }
  return 0;
}

std::uint64_t digest_of(std::initializer_list<int> arguments) {
  return lib::derive_id(0, std::span(arguments));
}

}  // namespace

constinit Context* default_context = nullptr;

Team* find_team(Site site, shmem_team_t handle) {
  lib::TeamState& all = world(site);
  if (handle == SHMEM_TEAM_WORLD) return &registry().world;
  if (handle == SHMEM_TEAM_SHARED) {
    const entry::Exclusive exclusive;
    Team& shared = registry().shared;
    if (shared.state == nullptr) shared.state = &make_shared_team(all);
    return &shared;
  }
  if (handle != nullptr && handle->state == nullptr) {
    const Entry entry(site, all, mpb::CallKind::access);
    process.backend->fail("the team has been destroyed");
  }
  return handle;
}

lib::TeamState& members_of(Site site, shmem_team_t handle) {
  if (const Team* const team = find_team(site, handle)) return *team->state;
  const Entry entry(site, world(site), mpb::CallKind::access);
  process.backend->fail("the team is SHMEM_TEAM_INVALID, so this PE is no member");
}

lib::TeamState& members_of(Site site, ActiveSet set) {
  lib::TeamState& all = world(site);
  if (set.start == 0 && set.log_stride == 0 && set.size == all.group.size) return all;
  const Entry entry(site, all, mpb::CallKind::access);
  entry.mark_as(CallPart::extra);
  if (set.size == 1) set.log_stride = 0;
  lib::TeamState*& team = registry().sets[{set.start, set.log_stride, set.size}];
  if (team != nullptr) return *team;
  const std::int64_t stride = set.log_stride >= 0 && set.log_stride < 31 ? 1 << set.log_stride : 0;
  const std::vector<int> cores = cores_of(all, set.start, stride, set.size);
  if (!has_this_pe(cores)) {
    process.backend->fail(
        "the active set of ", set.size, " PEs from ", set.start, " at a stride of 2 to the ",
        set.log_stride,
        cores.empty() ? " does not lie among the job's PEs" : " does not hold this PE");
  }
  team = &process.backend->teams().team_of(all, cores);
  return *team;
}

int split_strided(Site site, shmem_team_t parent, const Child& child) {
  Team* const team = find_team(site, parent);
  *child.result = SHMEM_TEAM_INVALID;
  return team != nullptr
             ? split(site, *team, digest_of({child.start, child.stride, child.size}), {child})
             : 1;
}

int split_2d(Site site, shmem_team_t parent, int columns, Child row, Child column) {
  Team* const team = find_team(site, parent);
  *row.result = *column.result = SHMEM_TEAM_INVALID;
  if (team == nullptr || columns < 1) return 1;
  const int size = team->state->group.size;
  columns = std::min(columns, size);
  column.start = team->state->rank % columns;
  column.stride = columns;
  column.size = (size - column.start + columns - 1) / columns;
  row.start = team->state->rank - column.start;
  row.stride = 1;
  row.size = std::min(columns, size - row.start);
  return split(site, *team, digest_of({columns}), {row, column});
}

void destroy_team(Site site, shmem_team_t handle) {
  if (process.starts == 0 || find_team(site, handle) == nullptr) return;
  std::set<Context*> contexts;
  {
    const Entry entry(site, world(site), mpb::CallKind::access);
    if (handle == SHMEM_TEAM_WORLD || handle == SHMEM_TEAM_SHARED) {
      process.backend->fail("SHMEM_TEAM_WORLD and SHMEM_TEAM_SHARED cannot be destroyed");
    }
    if (auto found = registry().contexts_by_team.extract(handle))
      contexts = std::move(found.mapped());
  }
  for (Context* const context : contexts) destroy_context(site, context, CallPart::extra);
  const Entry entry(site, world(site), mpb::CallKind::wait);
  entry.mark_as(CallPart::extra);
  process.backend->teams().destroy(*handle->state, false);
  registry().teams.recycle(*handle);
}

int translate_pe(Site site, shmem_team_t from, int pe, shmem_team_t to) {
  const Team* const source = find_team(site, from);
  const Team* const target = find_team(site, to);
  if (source == nullptr || target == nullptr || pe < 0 || pe >= source->state->group.size)
    return -1;
  return target->state->group.rank_of(source->state->group.core(pe));
}

int create_context(Site site, shmem_team_t team, shmem_ctx_t* result) {
  *result = SHMEM_CTX_INVALID;
  const Team* const found = find_team(site, team);
  if (found == nullptr) return 1;
  const entry::Exclusive exclusive;
  Context& context = registry().contexts.make();
  context.state = found->state;
  context.team = team;
  registry().contexts_by_team[team].insert(&context);
  *result = &context;
  return 0;
}

void destroy_context(Site site, shmem_ctx_t handle, CallPart part) {
  if (process.starts == 0 || handle == SHMEM_CTX_INVALID) return;
  quiet(site, handle, CallPart::extra);
  const Entry entry(site, world(site), mpb::CallKind::access);
  entry.mark_as(part);
  if (handle == SHMEM_CTX_DEFAULT) process.backend->fail("SHMEM_CTX_DEFAULT cannot be destroyed");
  if (const auto found = registry().contexts_by_team.find(handle->team);
      found != registry().contexts_by_team.end()) {
    found->second.erase(handle);
  }
  registry().contexts.recycle(*handle);
}

void make_world_team() {
  registry().world.state = &process.backend->world();
  if (default_context == nullptr)
    default_context = new Context{registry().world.state, SHMEM_TEAM_WORLD};
}

void quiet_all_contexts(Site site) {
  for (Context& context : registry().contexts.all()) {
    if (context.state != nullptr) quiet(site, &context, CallPart::extra);
  }
}

void destroy_all_teams(Site site) {
  for (Context& context : registry().contexts.all()) {
    if (context.state != nullptr) destroy_context(site, &context, CallPart::extra);
  }
  for (Team& team : registry().teams.all()) {
    if (team.state != nullptr) destroy_team(site, &team);
  }
}

}  // namespace tilecast::shmem
