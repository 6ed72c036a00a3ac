// Takes back the lines that teams got by default and have not allocated from, when their parent has
// none left for another team. Those teams borrow from then on.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "lib/runtime/agreement.hpp"
#include "lib/runtime/progress_engine.hpp"
#include "lib/runtime/team_context.hpp"

namespace tilecast::lib {

template <mpb::Port P>
bool is_revocable_here(const Grant& grant) {
  if (grant.revocable == nullptr) return false;
  auto& team = TeamContext<P>::of(*grant.revocable);
  return team.idle() && !team.pinned() && !team.lines().region().has_descendants();
}

/// Collective over `parent`, each of whose members passes its own team of one split. True if all
/// members of this core's team have made the same number of calls, so that none has data to fetch.
template <mpb::Port P>
bool members_are_level(TeamState& parent, TeamContext<P>& team) {
  struct Count {
    std::uint64_t team;
    std::uint64_t calls;
  };
  const Count own{team.id, team.lines().calls()};
  const auto size = static_cast<std::size_t>(parent.group.size);
  auto* all = static_cast<Count*>(reserve_private(*parent.backend, size * sizeof own));
  perform(
      parent,
      {.problem = {.op = collectives::Op::allgather, .group = &parent.group, .bytes = sizeof own},
       .input = reinterpret_cast<const std::byte*>(&own),
       .output = reinterpret_cast<std::byte*>(all),
       .algorithm = planners_choice});
  const bool level = std::all_of(all, all + size, [&own](const Count& other) {
    return other.team != own.team || other.calls == own.calls;
  });
  parent.backend->arena().release(all);
  return level;
}

/// Collective. True if any grants have been dropped. Only the program begins collectives on these
/// teams, so one that is idle now stays so.
template <mpb::Port P>
bool revoke_grants(TeamContext<P>& parent, ProgressEngine<P>& progress) {
  Region<P>& region = parent.lines().region();
  if (region.grants() == nullptr) return false;
  progress.await_detached();
  // A vote of the parent's own would change the list of grants.
  parent.lines().suspend_votes();
  const std::size_t count = region.ballot_words() - 1;
  const std::span kept(
      static_cast<std::uint64_t*>(reserve_private(*parent.backend, count * sizeof(std::uint64_t))),
      count);
  const auto for_each_grant = [&](auto visit) {
    auto word = kept.begin();
    for (Grant* grant = region.grants(); grant != nullptr; grant = grant->next) {
      visit(*grant, *word++);
    }
  };

  for_each_grant(
      [](const Grant& grant, std::uint64_t& keep) { keep = is_revocable_here<P>(grant) ? 0 : 1; });
  perform(parent, largest_of(parent, kept));
  if (std::ranges::min(kept) == 0) {
    for_each_grant([&](const Grant& grant, std::uint64_t& keep) {
      if (keep == 0 && !members_are_level(parent, TeamContext<P>::of(*grant.revocable))) keep = 1;
    });
    perform(parent, largest_of(parent, kept));
  }
  for_each_grant([&](const Grant& grant, std::uint64_t keep) {
    if (keep == 0) TeamContext<P>::of(*grant.revocable).lines().borrow(region);
  });

  const bool revoked = std::ranges::min(kept) == 0;
  parent.backend->arena().release(kept.data());
  parent.lines().expect_returns();
  return revoked;
}

}  // namespace tilecast::lib
