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

/// Each number needs a table, so few are used.
inline constexpr std::array spine_counts = {3, 5, 8, 12};

inline std::size_t chunks_on_link(const Problem& problem, std::size_t chunk) {
  return problem.bytes / 2 / std::max<std::size_t>(chunk, 1);
}

/// More spines spread the load, but on a mesh they lengthen the longest path. There the best number
/// has a square of about a third of the chunks that a link carries. On a torus no root is worse
/// than another, and round a gap many trees pack better than few, so there each tree need only have
/// a chunk or two.
inline int spines_for(const Problem& problem, std::size_t chunk) {
  const bool whole_mesh = !wraps(*problem.group) && is_whole_rectangle(*problem.group);
  int spines = spine_counts.front();
  for (const int more : spine_counts) {
    const int needed = whole_mesh ? 3 * spines * more : 3 * more / 2;
    if (to_size(needed) <= chunks_on_link(problem, chunk)) spines = more;
  }
  return spines;
}

/// In a small MPB the cores set the pace, and not the links. So chunks are as long as can be, and
/// the numbers of spines are those that keep the paths short.
inline void add_for_small_mpb(const Problem& problem, const BufferBudget& budget,
                              Candidates& candidates) {
  // A link rests for a step of each period, so its credit is a step older than in a ring.
  const std::size_t chunk = chunk_with_implicit_credit(problem, budget, 4, 5);
  std::size_t more = 1;
  while (more + 1 < spine_counts.size() &&
         to_size(3 * spine_counts[more] * spine_counts[more]) < chunks_on_link(problem, chunk)) {
    ++more;
  }
  candidates.add({.chunk = chunk, .values = {spine_counts[more - 1]}});
  candidates.add({.chunk = chunk, .values = {spine_counts[more]}});
  candidates.add({.values = {spine_counts[more - 1]}});  // Polling may cost less.
}

inline void add_candidates(const Problem& problem, const BufferBudget& budget,
                           Candidates& candidates) {
  constexpr std::size_t fewest_lines = 64;  // A link takes about as long as a core's step.
  const std::size_t chunk = chunk_with_implicit_credit(problem, budget, 4, holding_depth);
  if (chunk < fewest_lines * problem.chip().line_bytes) {
    return add_for_small_mpb(problem, budget, candidates);
  }
  const int spines = spines_for(problem, chunk);
  candidates.add({.chunk = chunk, .values = {spines}});
  candidates.add({.values = {spines}});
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
