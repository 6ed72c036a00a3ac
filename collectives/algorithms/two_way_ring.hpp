// The bucket algorithm on one ring through a team of any shape, with half of each block going round
// in each direction. P - 1 steps, in which a link carries half a block.
#pragma once

#include "collectives/patterns/bucket.hpp"
#include "collectives/patterns/team_grid.hpp"
#include "collectives/patterns/two_way_ring.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::two_way_ring {

inline void add_candidates(const Problem& problem, const BufferBudget& budget,
                           Candidates& candidates) {
  candidates.add({.chunk = chunk_with_implicit_credit(problem, budget, 2)});
}

inline base::Text why_unsupported(const Problem& problem, const Parameters& /*given*/) {
  return why_no_table(*problem.group, TwoWayRing::most_bytes(*problem.group));
}

inline bool may_gain(const Problem& problem) { return problem.chip().capabilities.dma_ports > 1; }

inline constexpr Algorithm algorithm{
    .name = "two-way-ring",
    .serves = ops(Op::allgather, Op::allgatherv, Op::reduce_scatter),
    .shape = bucket::shape<TwoWayRing>,
    .step = bucket::step<TwoWayRing>,
    .add_candidates = add_candidates,
    .why_unsupported = why_unsupported,
    .may_gain = may_gain,
    .zero_copy = ops(Op::allgather, Op::allgatherv)};

}  // namespace tilecast::collectives::two_way_ring
