// The binomial tree, or minimum spanning tree: the root sends to one core in the other half of the
// ranks, and both halves recurse. It is the one-port baseline for short vectors, and the broadcast
// is RCCE's, over blocking send and receive. ceil(log2 P) steps of whole vectors in each sweep.
#pragma once

#include <cstddef>

#include "collectives/patterns/tree_sweep.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::binomial {

inline Partition tree(const Problem& problem, int root) {
  return {*problem.group, root,
          problem.order == Order::fixed ? Partition::Cut::aligned : Partition::Cut::halves};
}

inline Shape shape(const Problem& problem, const Parameters& /*parameters*/) {
  return sweeps::shape(tree(problem, problem.root), problem);
}

inline void step(const Problem& problem, const Parameters& /*parameters*/, int rank,
                 std::size_t index, Step& step) {
  sweeps::step(tree(problem, problem.root), problem, rank, index, step);
}

inline constexpr Algorithm algorithm{.name = "binomial",
                                     .serves = seven_ops & ~ops(Op::broadcast),
                                     .shape = shape,
                                     .step = step,
                                     .published = true};

inline constexpr Algorithm over_rendezvous{.name = "binomial",
                                           .serves = ops(Op::broadcast),
                                           .shape = shape,
                                           .step = step,
                                           .protocol = Protocol::rendezvous,
                                           .published = true};

}  // namespace tilecast::collectives::binomial
