// A scan as a pipeline through the ranks: each core adds its chunk to the running result and hands
// that on. P - 2 + n / chunk steps, and each core moves and combines only n bytes.
#pragma once

#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::chain_scan {

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  const Pieces chunks = chunks_of(whole(problem), parameters);
  return {.steps = chunks.count() + to_size(problem.size() - 2),
          .longest = chunks.length,
          .scratch_bytes = problem.op == Op::exclusive_scan
                               ? RotatingScratch(problem, chunks.length).bytes() + chunks.length
                               : 0,
          .order = Order::by_rank};
}

inline void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
                 Step& step) {
  const Pieces chunks = chunks_of(whole(problem), parameters);
  const std::size_t first_send = to_size(rank);
  if (index + 1 < first_send) return step.idle_until(first_send - 1);
  if (index + 1 >= first_send + chunks.count()) step.idle_until(never);

  const bool inclusive = problem.op == Op::scan;
  const bool last = rank == problem.size() - 1;
  const RotatingScratch scratch(problem, chunks.length);
  const auto running = [&](ByteRange chunk, std::size_t leaves_in) {
    return inclusive ? chunk.output() : scratch.buffer(leaves_in, chunk.at(0));
  };
  if (!last && index >= first_send) {
    const ByteRange chunk = chunks[index - first_send];
    step.send({rank + 1}, rank == 0 ? chunk.input() : running(chunk, index));
    if (rank == 0 && inclusive) step.copy(chunk.input(), chunk.output());
  }
  if (rank == 0) return;

  const ByteRange chunk = chunks[index + 1 - first_send];
  if (inclusive) return step.prepend({rank - 1}, chunk.input(), chunk.output());
  if (last) return step.receive({rank - 1}, chunk.output());
  // In place, the result may not overwrite the input until that has been added.
  const Block before = scratch.after(chunk);
  step.receive({rank - 1}, before);
  step.combine(before, chunk.input(), running(chunk, index + 1));
  step.copy(before, chunk.output());
}

inline constexpr Algorithm algorithm{.name = "chain",
                                     .serves = ops(Op::scan, Op::exclusive_scan),
                                     .shape = shape,
                                     .step = step,
                                     .pipelined = true};

}  // namespace tilecast::collectives::chain_scan
