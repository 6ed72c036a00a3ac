#include "collectives/planner/bounds.hpp"

#include <algorithm>

#include "collectives/planner/ways.hpp"

namespace tilecast::collectives {
namespace {

/// One line's way between two cores.
Bound path(const mpb::Chip& chip, int from, int to) {
  const Way way = way_between(chip, chip.tiles[static_cast<std::size_t>(from)],
                              chip.tiles[static_cast<std::size_t>(to)]);
  return {way.hops() * chip.costs.hop, "the longest path"};
}

}  // namespace

Bound lower_bound(const Problem& problem, Caches /*caches*/) {
  const Group& group = *problem.group;
  Bound longest;
  for (int rank = 0; rank < group.size; ++rank) {
    const Bound bound = path(*group.chip, group.core(problem.root), group.core(rank));
    if (bound.time > longest.time) longest = bound;
  }
  return longest;
}

Bound message_bound(const mpb::Chip& chip, int from, int to, std::size_t /*bytes*/,
                    Caches /*caches*/) {
  return path(chip, from, to);
}

Bound burst_bound(const mpb::Chip& chip, const Burst& burst) {
  return path(chip, burst.core, burst.peer);
}

}  // namespace tilecast::collectives
