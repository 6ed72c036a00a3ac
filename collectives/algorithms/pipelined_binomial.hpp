// A binomial reduction for each chunk in turn; in a reduce-scatter, for each chunk of each block,
// rooted at the block's owner. It keeps any order with one lane and almost no scratch space, so
// it serves where nothing else fits. ceil(log2 P) steps for each chunk, which overlap.
#pragma once

#include <cstddef>

#include "collectives/algorithms/binomial.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::pipelined_binomial {

inline std::size_t roots(const Problem& problem) {
  return problem.op == Op::reduce_scatter ? to_size(problem.size()) : 1;
}

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  const Partition tree = binomial::tree(problem, problem.root);
  const Pieces chunks = chunks_of(whole(problem), parameters);
  return {.steps = chunks.count() * roots(problem) * to_size(tree.rounds()),
          .longest = chunks.length,
          .scratch_bytes = RotatingScratch(problem, chunks.length).bytes(),
          .order = tree.order()};
}

inline void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
                 Step& step) {
  const std::size_t rounds = to_size(ceil_log(problem.size(), 2));
  const std::size_t pass = index / rounds;
  const std::size_t block = pass % roots(problem);
  const int root = problem.op == Op::reduce_scatter ? static_cast<int>(block) : problem.root;
  const Pieces chunks = chunks_of(whole(problem), parameters);
  const ByteRange chunk = chunks[pass / roots(problem)];

  TreeSweep sweep(binomial::tree(problem, root), TreeSweep::Direction::up, rank, pass * rounds,
                  index, step);
  sweep.reduce(chunk.at(block * problem.bytes + chunk.offset).input(),
               rank == root ? chunk.output()
                            : RotatingScratch(problem, chunks.length).buffer(pass, chunk.at(0)));
}

inline constexpr Algorithm algorithm{.name = "pipelined-binomial",
                                     .serves = ops(Op::reduce, Op::reduce_scatter),
                                     .shape = shape,
                                     .step = step,
                                     .pipelined = true};

}  // namespace tilecast::collectives::pipelined_binomial
