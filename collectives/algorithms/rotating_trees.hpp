// An allreduce that keeps every link busy in both directions: partial results travel inwards while
// finished ones travel outwards. About 2 (columns + rows) + 3 S + (S + 1) n / (2 S chunk) steps.
//
// A chunk is reduced up a tree and broadcast down it, and chunks rotate among 2 S trees, which are
// packed into the links of the team at hand. On a whole rectangle a tree has a spine, which is one
// of the S middle rows or columns, and branches at right angles to it. A link then carries S trees'
// branches and one spine, or (S + 1) / S times half the vector.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "collectives/patterns/forest_pipeline.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::rotating_trees {

inline const Forest& forest(const Problem& problem, const Parameters& parameters) {
  return forest_for(problem, std::min(2 * parameters.radix(), Forest::most_trees));
}

/// More spines spread the load, but lengthen the longest path. Of the best number S, the square is
/// about a third of the chunks that a link carries. Each number needs a table, so few are tried.
inline void add_candidates(const Problem& problem, const BufferBudget& budget,
                           Candidates& candidates) {
  // A link rests for a step of each period, so its credit is a step older than in a ring.
  const std::size_t chunk = chunk_with_implicit_credit(problem, budget, 4, 5);
  const std::size_t chunks = problem.bytes / 2 / std::max<std::size_t>(chunk, 1);
  constexpr std::array spines = {3, 5, 8, 12};
  std::size_t more = 1;
  while (more + 1 < spines.size() && to_size(3 * spines[more] * spines[more]) < chunks) ++more;
  candidates.add({.chunk = chunk, .values = {spines[more - 1]}});
  candidates.add({.chunk = chunk, .values = {spines[more]}});
  candidates.add({.values = {spines[more - 1]}});  // In a small MPB, polling may cost less.
}

inline constexpr auto declared = std::to_array({Parameter{"spines", 1, 64}});

inline constexpr Algorithm algorithm{.name = "rotating-trees",
                                     .serves = ops(Op::allreduce),
                                     .shape = forest_pipeline::shape<forest>,
                                     .step = forest_pipeline::step<forest>,
                                     .add_candidates = add_candidates,
                                     .why_unsupported = forest_pipeline::why_unsupported,
                                     .may_gain = forest_pipeline::may_gain,
                                     .parameters = declared,
                                     .pipelined = true,
                                     .streams_by_dma = true,
                                     .zero_copy = ops(Op::allreduce)};

}  // namespace tilecast::collectives::rotating_trees
