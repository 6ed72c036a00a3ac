// A reduce-scatter by recursive halving and, for an allreduce, an allgather by recursive doubling.
// After Rabenseifner: Optimization of collective reduction operations, ICCS 2004.
// An allreduce takes 2 log2 P steps and moves 2n bytes. If P is not a power of two, it takes two
// more steps of n bytes each.
#pragma once

#include <cstddef>

#include "collectives/patterns/halving.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::halving_doubling {

inline int levels(const Problem& problem) { return ceil_log(problem.size() + 1, 2) - 1; }
inline Folding folding(const Problem& problem) { return {problem.size() - (1 << levels(problem))}; }

inline void allreduce(const Problem& problem, int rank, int round, Step& step) {
  const Folding fold = folding(problem);
  const int level = round < levels(problem) ? round : 2 * levels(problem) - 1 - round;
  const int worker = fold.worker(rank);
  const int other = worker ^ (1 << level);
  const ByteRange mine = half_held(problem, worker, level + 1);
  const ByteRange theirs = half_held(problem, other, level + 1);
  if (round < levels(problem)) {
    const Buffer from = round == 0 && !fold.is_paired(rank) ? Buffer::input : Buffer::output;
    return swap_halves(step, fold.core(other), other < worker, theirs, mine, from, Buffer::output);
  }
  step.send({fold.core(other)}, mine.output());
  step.receive({fold.core(other)}, theirs.output());
}

/// The furthest partner comes first here, so that each core is left with its own block.
inline void reduce_scatter(const Problem& problem, int rank, int round, Step& step) {
  const Folding fold = folding(problem);
  const int span = 1 << (levels(problem) - 1 - round);
  const auto blocks = [&](int worker) {
    const int first = worker - worker % span;
    return blocks_of(problem, fold.core(first), fold.core(first + span));
  };
  const int worker = fold.worker(rank);
  const Endpoint peer{fold.core(worker ^ span)};
  const Buffer from = round == 0 && !fold.is_paired(rank) ? Buffer::input : Buffer::scratch;
  const bool done = span == 1 && !fold.is_paired(rank);
  step.send(peer, blocks(worker ^ span).in(from));
  step.append(peer, blocks(worker).in(from),
              done ? whole(problem).output() : blocks(worker).in(Buffer::scratch));
}

inline void fold_in(const Problem& problem, int rank, Step& step) {
  const bool scatters = problem.op == Op::reduce_scatter;
  const ByteRange vector = scatters ? all_blocks(problem) : whole(problem);
  if (rank % 2 == 1) return step.send({rank - 1}, vector.input());
  step.append({rank + 1}, vector.input(), vector.in(scatters ? Buffer::scratch : Buffer::output));
}

inline void fold_out(const Problem& problem, int rank, Step& step) {
  const Block result = whole(problem).output();
  if (rank % 2 == 1) return step.receive({rank - 1}, result);
  if (problem.op == Op::allreduce) return step.send({rank + 1}, result);
  step.send({rank + 1}, block_of(problem, rank + 1).in(Buffer::scratch));
  step.copy(block_of(problem, rank).in(Buffer::scratch), result);
}

inline std::size_t steps(const Problem& problem) {
  return 2 * folding(problem).steps() +
         to_size(levels(problem) * (problem.op == Op::allreduce ? 2 : 1));
}

inline Shape shape(const Problem& problem, const Parameters& /*parameters*/) {
  const bool folds = folding(problem).pairs > 0;
  if (problem.op == Op::allreduce) {
    return {.steps = steps(problem),
            .longest = half_held(problem, 0, folds ? 0 : 1).bytes,
            .order = folds ? Order::by_rank : Order::fixed};
  }
  const std::size_t all = all_blocks(problem).bytes;
  return {.steps = steps(problem),
          .longest = folds ? all : all / 2,
          .scratch_bytes = problem.size() > 2 ? all : 0};
}

inline void step(const Problem& problem, const Parameters& /*parameters*/, int rank,
                 std::size_t index, Step& step) {
  const Folding fold = folding(problem);
  const std::size_t last = steps(problem) - 1;
  if (fold.is_idle(rank) && index < last) step.idle_until(last);
  if (fold.pairs > 0 && (index == 0 || index == last)) {
    if (fold.is_paired(rank)) (index == 0 ? fold_in : fold_out)(problem, rank, step);
  } else if (!fold.is_idle(rank)) {
    const int round = static_cast<int>(index - fold.steps());
    (problem.op == Op::allreduce ? allreduce : reduce_scatter)(problem, rank, round, step);
  }
}

inline constexpr Algorithm algorithm{.name = "halving-doubling",
                                     .serves = ops(Op::allreduce, Op::reduce_scatter),
                                     .shape = shape,
                                     .step = step};

}  // namespace tilecast::collectives::halving_doubling
