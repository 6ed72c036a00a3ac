// Allgather by dissemination: a core that has the blocks of 2^j ranks from its own on gets the next
// 2^j from the core that far ahead. Blocks go straight to their places, so a run that wraps round
// the end travels in two parts.
// Bruck, Ho, Kipnis, Upfal, Weathersby: Efficient algorithms for all-to-all communications in
// multiport message-passing systems, 1997. ceil(log2 P) steps for any P; (P - 1)n bytes in all.
#pragma once

#include <algorithm>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::bruck {

inline Shape shape(const Problem& problem, const Parameters& /*parameters*/) {
  const int lanes = problem.size() < 4 ? 1 : 2;
  return {.steps = to_size(ceil_log(problem.size(), 2)),
          .longest = to_size(problem.size() / 2) * problem.bytes,
          .out_lanes = lanes,
          .in_lanes = lanes};
}

inline void step(const Problem& problem, const Parameters& /*parameters*/, int rank,
                 std::size_t index, Step& step) {
  const int size = problem.size();
  const int have = 1 << index;
  const int count = std::min(have, size - have);
  const auto before_wrap = [&](int first) {
    return blocks_of(problem, first, std::min(first + count, size));
  };
  const auto after_wrap = [&](int first) { return blocks_of(problem, 0, first + count - size); };

  const ByteRange own = block_of(problem, rank);
  if (index == 0) step.copy(own.at(0).input(), own.output());
  const int to = wrap(rank - have, size);
  step.send({to}, index == 0 ? own.at(0).input() : before_wrap(rank).output());
  step.send({to, {1, 1}}, after_wrap(rank).output());
  const int from = wrap(rank + have, size);
  step.receive({from}, before_wrap(from).output());
  step.receive({from, {1, 1}}, after_wrap(from).output());
}

inline base::Text why_unsupported(const Problem& problem, const Parameters& /*given*/) {
  return problem.private_layout ? base::Text("sends runs of blocks, so it takes no displacements")
                                : base::Text();
}

inline constexpr Algorithm algorithm{.name = "bruck",
                                     .serves = ops(Op::allgather, Op::allgatherv),
                                     .shape = shape,
                                     .step = step,
                                     .why_unsupported = why_unsupported};

}  // namespace tilecast::collectives::bruck
