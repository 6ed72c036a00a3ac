// A scan by recursive doubling: in round j two aligned groups of 2^j cores swap their totals, and
// the upper group puts the lower one's before its results. A total that nobody will need is not
// sent. ceil(log2 P) steps for each chunk, in the fixed order.
#pragma once

#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::doubling_scan {

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  const Pieces chunks = chunks_of(whole(problem), parameters);
  return {.steps = chunks.count() * to_size(ceil_log(problem.size(), 2)),
          .longest = chunks.length,
          .scratch_bytes = RotatingScratch(problem, chunks.length).bytes() + chunks.length,
          .order = Order::fixed};
}

inline void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
                 Step& step) {
  const Pieces chunks = chunks_of(whole(problem), parameters);
  const std::size_t rounds = to_size(ceil_log(problem.size(), 2));
  const ByteRange chunk = chunks[index / rounds];
  const int bit = 1 << (index % rounds);
  const int partner = rank ^ bit;
  const bool inclusive = problem.op == Op::scan;
  const bool total_is_needed = (rank | (2 * bit - 1)) + 1 < problem.size();
  const RotatingScratch scratch(problem, chunks.length);
  const Block new_total = scratch.buffer(index + 1, chunk.at(0));
  const Block total = bit == 1 ? chunk.input() : scratch.buffer(index, chunk.at(0));

  if (partner > rank) {
    if (partner < problem.size()) step.send({partner}, total);
    if (total_is_needed) step.append({partner}, total, new_total);
    if (rank == 0 && bit == 1 && inclusive) step.copy(chunk.input(), chunk.output());
    return;
  }

  const bool begun = (rank & (bit - 1)) != 0;
  const Block so_far = begun ? chunk.output() : chunk.input();
  if (!total_is_needed) {
    if (begun || inclusive) return step.prepend({partner}, so_far, chunk.output());
    return step.receive({partner}, chunk.output());
  }
  const Block lower = scratch.after(chunk);
  step.send({partner}, total);
  step.receive({partner}, lower);
  step.combine(lower, total, new_total);
  if (begun || inclusive) return step.combine(lower, so_far, chunk.output());
  step.copy(lower, chunk.output());
}

inline constexpr Algorithm algorithm{.name = "recursive-doubling",
                                     .serves = ops(Op::scan, Op::exclusive_scan),
                                     .shape = shape,
                                     .step = step,
                                     .pipelined = true};

}  // namespace tilecast::collectives::doubling_scan
