// The few figures that the papers' own cost models need, derived from a chip's costs. They only
// select an algorithm's candidates; the planner's model chooses among those.
#pragma once

#include <algorithm>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/problem.hpp"
#include "mpb/port/costs.hpp"

namespace tilecast::collectives {

struct MessageCosts {
  mpb::Picoseconds latency = 0;  ///< Paid once by a round, however many messages it has.
  mpb::Picoseconds send = 0;     ///< For each peer that gets the same block.
  mpb::Picoseconds receive = 0;  ///< For each block that is received and combined.
};

inline MessageCosts message_costs(const Problem& problem, std::size_t bytes) {
  const mpb::Chip& chip = problem.chip();
  const mpb::Costs& costs = chip.costs;
  // Beyond this, length no longer changes how the costs compare, and sums of them must fit.
  constexpr std::size_t most_lines = 1 << 16;
  const auto lines = static_cast<mpb::Picoseconds>(
      std::min(ceil_div<std::size_t>(bytes, chip.line_bytes), most_lines));
  const mpb::Picoseconds transit =
      costs.hop * std::max((chip.topology.columns + chip.topology.rows) / 2, 1);
  const mpb::Picoseconds combine = combine_cost(problem);
  const bool posted = chip.capabilities.posted_writes;
  const mpb::Picoseconds put =
      costs.issue + lines * (problem.has_dma() ? costs.link_service : costs.mpb.write);
  const mpb::Picoseconds read = costs.mpb.read + (posted ? 0 : 2 * transit);
  const mpb::Picoseconds waiting = chip.oversubscribed() ? costs.context_switch : 0;
  return {.latency = costs.startup + transit + waiting + (posted ? 0 : put),
          .send = posted ? put : 0,
          .receive = std::max<mpb::Picoseconds>(costs.issue + lines * (read + combine), 1)};
}

}  // namespace tilecast::collectives
