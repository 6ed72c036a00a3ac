// The multi-link bucket algorithm, for long vectors: the data is cut into 2N slices, and slice
// (d, direction) runs one ring for each dimension, in the order d, d + 1, so that all links of a
// core carry data at once and no two slices share one.
// Chan, van de Geijn, Gropp, Thakur: Collective communication on architectures that support
// simultaneous communication over multiple links, PPoPP 2006. Each link carries 1/2N of the bytes
// that it would in a single ring.
#pragma once

#include <cstddef>

#include "collectives/patterns/bucket.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::multilink_bucket {

/// On a torus the rings run in both directions, so a core receives from every core that it sends
/// to. With four slots for each lane, each arriving chunk implies a credit for the next slot, and
/// the core never stalls to poll for one.
inline void add_candidates(const Problem& problem, const BufferBudget& budget,
                           Candidates& candidates) {
  constexpr std::size_t depth = 4;
  const std::size_t line = problem.chip().line_bytes;
  const bool has_rings = problem.op != Op::scatter && problem.op != Op::gather;
  if (!has_rings || !wraps(*problem.group) || !budget.pushes || !problem.has_dma()) return;
  const std::size_t slots = depth * to_size(CrossedRings(*problem.group).slices());
  const std::size_t bytes = budget.slot_bytes / line / slots * line;
  if (slots <= budget.cells) candidates.add({.chunk = bytes - bytes % problem.element_bytes});
}

inline constexpr Algorithm algorithm{.name = "multilink-bucket",
                                     .serves = seven_ops | ops(Op::allgatherv),
                                     .shape = bucket::shape<CrossedRings>,
                                     .step = bucket::step<CrossedRings>,
                                     .add_candidates = add_candidates,
                                     .zero_copy = bucket::zero_copy_ops,
                                     .published = true};

}  // namespace tilecast::collectives::multilink_bucket
