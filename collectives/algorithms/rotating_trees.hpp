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
#include "collectives/patterns/rank_geometry.hpp"
#include "collectives/schedule/algorithm.hpp"
#include "collectives/schedule/pacing.hpp"

namespace tilecast::collectives::rotating_trees {

inline const Forest& forest(const Problem& problem, const Parameters& parameters) {
  return forest_for(problem, std::min(2 * parameters.radix(), Forest::most_trees));
}

/// More spines spread the load, but on a mesh they lengthen the longest path. There the best number
/// S has a square of about a third of the chunks that a link carries. On a torus no root is worse
/// than another, and round a gap many trees pack better than few, so there each tree need only have
/// a chunk or two. Each number needs a table, so few are used.
inline int spines_for(const Problem& problem, std::size_t chunk) {
  const std::size_t chunks = problem.bytes / 2 / std::max<std::size_t>(chunk, 1);
  const bool plain_mesh = !wraps(*problem.group) && is_whole_rectangle(*problem.group);
  int spines = 3;
  for (const int more : {5, 8, 12}) {
    if (to_size(plain_mesh ? 3 * spines * more : 3 * more / 2) > chunks) break;
    spines = more;
  }
  return spines;
}

inline void add_candidates(const Problem& problem, const BufferBudget& budget,
                           Candidates& candidates) {
  const std::size_t chunk = chunk_with_implicit_credit(problem, budget, 4, holding_depth);
  const int spines = spines_for(problem, chunk);
  candidates.add({.chunk = chunk, .values = {spines}});
  candidates.add({.values = {spines}});  // In a small MPB, polling may cost less.
}

/// On a whole torus with a port for each link, `multilink-bucket` loads the links less, and has no
/// pipeline to fill.
inline bool may_gain(const Problem& problem) {
  const bool whole_torus = wraps(*problem.group) && is_whole_rectangle(*problem.group);
  return !(whole_torus && problem.chip().capabilities.dma_ports >= 4) &&
         forest_pipeline::may_gain(problem);
}

inline constexpr auto declared = std::to_array({Parameter{"spines", 1, 64}});

inline constexpr Algorithm algorithm{.name = "rotating-trees",
                                     .serves = ops(Op::allreduce),
                                     .shape = forest_pipeline::shape<forest>,
                                     .step = forest_pipeline::step<forest>,
                                     .add_candidates = add_candidates,
                                     .why_unsupported = forest_pipeline::why_unsupported,
                                     .may_gain = may_gain,
                                     .parameters = declared,
                                     .pipelined = true,
                                     .streams_by_dma = true,
                                     .zero_copy = ops(Op::allreduce)};

}  // namespace tilecast::collectives::rotating_trees
