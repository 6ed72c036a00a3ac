// A team's queries, allocations, and the teams that it makes.
#include "tilecast/team.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>

#include "lib/cxx/calls/arguments.hpp"
#include "lib/cxx/calls/run_program.hpp"

namespace tilecast {
namespace lib {

void destroy_team(TeamState& team, bool unwinding) {
  if (configuration::small) return;  // It has only the world.
  if (team.bridge != nullptr) return team.bridge->destroy(unwinding);
  if (unwinding) return team.backend->teams().destroy(team, true);
  const Observed observed(*team.backend, destruction_of(team));
  team.backend->teams().destroy(team, false);
}

int run_program(Backend& backend, detail::Program program) {
  Team world(backend.world());
  backend.clock().charge_program();
  const int status = program.call(program.function, world);
  backend.clock().charge_program();
  if (status == 0) backend.finish();
  return status;
}

}  // namespace lib

namespace {

/// If the MPB is full the result has no team, or the job ends if the lines are `required`.
detail::SymmetricArray allocate_lines(detail::TeamState& team, std::size_t count, std::size_t each,
                                      std::optional<mpb::FlagValue> flag, bool required) {
  lib::Backend& backend = *team.backend;
  const std::size_t bytes = lib::bytes_of(team, count, each);
  lib::require_agreement(team, "sizes", bytes);
  if (const std::optional<rma::Extent> lines = backend.teams().allocate(team, bytes, flag)) {
    return {.team = &team,
            .offset = lines->offset,
            .count = count,
            .element_bytes = each,
            .backend = &backend,
            .team_id = team.id};
  }
  if (required) {
    if (!configuration::small && bytes <= backend.teams().available(team)) {
      backend.fail("other teams are using the lines that this team needs for ", bytes,
                   " bytes; split it with mpb_bytes to give it lines of its own");
    }
    backend.fail(bytes, " bytes do not fit in the MPB, where this team has ",
                 backend.teams().available(team), " free");
  }
  return {};
}

detail::SymmetricArray allocate_flag(detail::TeamState& team, bool required, detail::Site site) {
  const lib::Observed observed(*team.backend,
                               lib::call_of(team, mpb::CallKind::allocate, "flag", site));
  return allocate_lines(team, 1, mpb::flag_bytes, team.backend->settings().first_count, required);
}

/// For a query, which the observer hears of only if it fails.
void require_member(const detail::TeamState& team, int rank, const char* name, detail::Site site) {
  if (lib::core_or_none(team, rank) >= 0) return;
  const lib::Observed observed(*team.backend,
                               lib::call_of(team, mpb::CallKind::access, name, site));
  lib::require_rank(team, "rank", rank);
}

/// Ends the job unless the ranks are distinct members of the team, and this core's is among them.
void check_members(const detail::TeamState& team, std::span<const int> ranks) {
  lib::Backend& backend = *team.backend;
  const auto size = static_cast<std::size_t>(team.group.size);
  auto* listed = static_cast<bool*>(lib::reserve_private(backend, size));
  std::fill_n(listed, size, false);
  for (const int rank : ranks) {
    lib::require_rank(team, "rank", rank);
    if (std::exchange(listed[rank], true)) backend.fail("rank ", rank, " is listed twice");
  }
  if (!listed[team.rank]) backend.fail("this core's rank, ", team.rank, ", is not listed");
  backend.arena().release(listed);
}

struct SplitEntry {
  int color;
  int key;
  int rank;
};

}  // namespace

Team::Team(detail::TeamState& state)
    : Operations(detail::TeamRef(state)), owned_(state.is_world() ? nullptr : &state) {}

int Team::rank() const { return state("rank").rank; }
int Team::size() const { return state("size").group.size; }
Tile Team::tile() const { return tile(state("tile").rank); }

Tile Team::tile(int rank, Site site) const {
  detail::TeamState& team = state("tile", site);
  require_member(team, rank, "tile", site);
  const mpb::Tile tile = team.group.tile(rank);
  return {tile.x, tile.y};
}

Duration Team::now() const { return Duration(state("now").backend->clock().now()); }
void Team::compute(std::uint64_t cycles) { state("compute").backend->clock().compute(cycles); }
void Team::compute(Work work) {
  state("compute").backend->clock().compute_work(work.flops, work.bytes);
}
std::size_t Team::mpb_available() const {
  return team_.backend->teams().available(state("mpb_available"));
}

detail::SymmetricArray Team::reserve(std::size_t count, detail::Type type, bool required,
                                     Site site) {
  detail::TeamState& team = state("allocate", site);
  mpb::Call call = lib::call_of(team, mpb::CallKind::allocate, "allocate", site);
  call.bytes = count * type.bytes;
  call.type = type.name;
  const lib::Observed observed(*team.backend, call);
  return allocate_lines(team, count, type.bytes, std::nullopt, required);
}

Flag Team::flag(Site site) { return Flag(allocate_flag(state("flag", site), true, site), site); }

std::optional<Flag> Team::try_flag(Site site) {
  const detail::SymmetricArray array = allocate_flag(state("try_flag", site), false, site);
  if (array.team == nullptr) return std::nullopt;
  return Flag(array, site);
}

Lock Team::lock_of(int rank, Site site) {
  detail::TeamState& team = state("lock_of", site);
  const lib::Observed observed(*team.backend,
                               lib::call_of(team, mpb::CallKind::access, "lock_of", site));
  lib::require_rank(team, "rank", rank);
  // A lock belongs to its core, and may outlive this team.
  return Lock(team.backend->world(), team.group.core(rank), site);
}

Team Team::split(int color, const SplitOptions& options, Site site) {
  detail::TeamState& team = state("split", site);
  lib::Backend& backend = *team.backend;
  mpb::Call call = lib::call_of(team, mpb::CallKind::collective, "split", site);
  call.bytes = options.mpb_bytes;
  const lib::Observed observed(backend, call);
  lib::require_agreement(team, "sizes", options.mpb_bytes);

  const auto count = static_cast<std::size_t>(size());
  auto* all = static_cast<SplitEntry*>(lib::reserve_private(backend, count * sizeof(SplitEntry)));
  const SplitEntry own{color, options.key, rank()};
  backend.collectives().perform(
      team,
      {.problem = {.op = collectives::Op::allgather, .group = &team.group, .bytes = sizeof own},
       .input = reinterpret_cast<const std::byte*>(&own),
       .output = reinterpret_cast<std::byte*>(all),
       .algorithm = lib::planners_choice});
  const std::span members(all, std::remove_if(all, all + count, [color](const SplitEntry& other) {
                            return other.color != color;
                          }));
  std::sort(members.begin(), members.end(), [](const SplitEntry& a, const SplitEntry& b) {
    return std::tie(a.key, a.rank) < std::tie(b.key, b.rank);
  });

  auto* cores = static_cast<int*>(lib::reserve_private(backend, members.size() * sizeof(int)));
  std::transform(members.begin(), members.end(), cores,
                 [&team](const SplitEntry& member) { return team.group.core(member.rank); });
  detail::TeamState& made = backend.teams().split(team, {cores, members.size()},
                                                  {lib::MpbClaim::Kind::team, options.mpb_bytes});
  backend.arena().release(cores);
  backend.arena().release(all);
  return Team(made);
}

Team Team::duplicate(Site site) {
  detail::TeamState& team = state("duplicate", site);
  const lib::Observed observed(*team.backend,
                               lib::call_of(team, mpb::CallKind::collective, "duplicate", site));
  return Team(team.backend->teams().split(team, team.group.cores, {}));
}

Team Team::subteam(std::span<const int> ranks, Site site) {
  detail::TeamState& team = state("subteam", site);
  lib::Backend& backend = *team.backend;
  mpb::Call call = lib::call_of(team, mpb::CallKind::access, "subteam", site);
  {
    const lib::Observed observed(backend, call);
    check_members(team, ranks);
  }
  const std::span cores(static_cast<int*>(lib::reserve_private(backend, ranks.size_bytes())),
                        ranks.size());
  std::ranges::transform(ranks, cores.begin(), [&team](int rank) { return team.group.core(rank); });

  // To the observer, it is a collective of all who pass this list.
  call.kind = mpb::CallKind::collective;
  call.team = lib::derive_id(team.id, cores);
  call.team_size = static_cast<int>(cores.size());
  const lib::Observed observed(backend, call);
  backend.resume_call();
  detail::TeamState& made = backend.teams().subteam(team, cores);
  backend.arena().release(cores.data());
  return Team(made);
}

std::optional<int> Team::translate(int rank, const Team& other, Site site) const {
  const detail::TeamState& team = state("translate", site);
  const detail::TeamState& target = other.state("translate", site);
  require_member(team, rank, "translate", site);
  const int found = target.group.rank_of(team.group.core(rank));
  return found >= 0 ? std::optional(found) : std::nullopt;
}

void Team::destroy(bool later) { lib::destroy_team(*owned_, later); }

}  // namespace tilecast
