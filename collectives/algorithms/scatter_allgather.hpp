// The two-sided broadcast for long vectors, and OC-Bcast's baseline: scatter P pieces down a
// binomial tree, then pass them round a ring. Over RCCE's blocking calls a core cannot send while
// it receives, so even ranks send first, and odd ranks receive first.
// After Barnett et al. (InterCom, 1994). ceil(log2 P) + 2(P - 1) steps, with 3n bytes on the
// critical path.
#pragma once

#include <cstddef>

#include "collectives/algorithms/binomial.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::scatter_allgather {

inline Shape shape(const Problem& problem, const Parameters& /*parameters*/) {
  const Partition tree = binomial::tree(problem, problem.root);
  const Pieces pieces = cut(problem, whole(problem), problem.size());
  return {.steps = to_size(tree.rounds() + 2 * (problem.size() - 1)),
          .longest = pieces.run(0, to_size(tree.largest_part())).bytes};
}

inline void step(const Problem& problem, const Parameters& /*parameters*/, int rank,
                 std::size_t index, Step& step) {
  const int size = problem.size();
  const Partition tree = binomial::tree(problem, problem.root);
  const Pieces pieces = cut(problem, whole(problem), size);
  if (index < to_size(tree.rounds())) {
    return TreeSweep(tree, TreeSweep::Direction::down, rank, 0, index, step)
        .scatter([&pieces](RankRange ranks) {
          return pieces.run(to_size(ranks.first), to_size(ranks.size())).output();
        });
  }

  const int round = static_cast<int>(index) - tree.rounds();
  const auto passed_on_by = [&](int sender) {
    return pieces[to_size(wrap(sender - round / 2, size))].output();
  };
  const int next = wrap(rank + 1, size);
  const int previous = wrap(rank - 1, size);
  // The root has everything, and its buffer may be read-only.
  if (rank % 2 == round % 2 && next != problem.root) step.send({next}, passed_on_by(rank));
  if (previous % 2 == round % 2 && rank != problem.root) {
    step.receive({previous}, passed_on_by(previous));
  }
}

inline constexpr Algorithm algorithm{.name = "scatter-allgather",
                                     .serves = ops(Op::broadcast),
                                     .shape = shape,
                                     .step = step,
                                     .protocol = Protocol::rendezvous,
                                     .published = true};

}  // namespace tilecast::collectives::scatter_allgather
