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
/// to.
inline void add_candidates(const Problem& problem, const BufferBudget& budget,
                           Candidates& candidates) {
  if (problem.op == Op::scatter || problem.op == Op::gather || !wraps(*problem.group)) return;
  const int lanes = CrossedRings(*problem.group).slices();
  candidates.add({.chunk = chunk_with_implicit_credit(problem, budget, lanes)});
}

inline constexpr Algorithm algorithm{.name = "multilink-bucket",
                                     .serves = seven_ops | ops(Op::allgatherv),
                                     .shape = bucket::shape<CrossedRings>,
                                     .step = bucket::step<CrossedRings>,
                                     .add_candidates = add_candidates,
                                     .zero_copy = bucket::zero_copy_ops,
                                     .published = true};

}  // namespace tilecast::collectives::multilink_bucket
