// A broadcast or a reduce over spanning trees that share no link, each with a slice of the vector.
// The trees are packed into the links of the team at hand, whatever its shape. Two steps for each
// level, plus n / (trees * chunk), with one chunk on each link.
#pragma once

#include <array>

#include "collectives/patterns/forest_pipeline.hpp"
#include "collectives/patterns/rank_geometry.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::packed_trees {

inline const Forest& forest(const Problem& problem, const Parameters& parameters) {
  return forest_for(problem, parameters.radix());
}

inline void add_candidates(const Problem& problem, const BufferBudget& /*budget*/,
                           Candidates& candidates) {
  candidates.add_radices({2, 4}, wraps(*problem.group) ? 4 : 2);
}

/// On a whole rectangle `disjoint-trees` broadcasts as fast, and needs no table for each root.
inline bool may_gain(const Problem& problem) {
  return (problem.op == Op::reduce || !is_whole_rectangle(*problem.group)) &&
         forest_pipeline::may_gain(problem);
}

inline constexpr auto declared = std::to_array({Parameter{"trees", 1, 4}});

inline constexpr Algorithm algorithm{.name = "packed-trees",
                                     .serves = ops(Op::broadcast, Op::reduce),
                                     .shape = forest_pipeline::shape<forest>,
                                     .step = forest_pipeline::step<forest>,
                                     .add_candidates = add_candidates,
                                     .why_unsupported = forest_pipeline::why_unsupported,
                                     .may_gain = may_gain,
                                     .parameters = declared,
                                     .pipelined = true,
                                     .streams_by_dma = true,
                                     .zero_copy = ops(Op::broadcast)};

}  // namespace tilecast::collectives::packed_trees
