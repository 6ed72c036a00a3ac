// The binomial tree, or minimum spanning tree: the root sends to one core in the other half of the
// ranks, and both halves recurse. It is the one-port baseline for short vectors, and the broadcast
// is RCCE's, over blocking send and receive. ceil(log2 P) steps of whole vectors in each sweep.
#pragma once

#include "collectives/patterns/tree_sweep.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::binomial {

inline Partition tree(const Problem& problem, int root) {
  return {*problem.group, root,
          problem.order == Order::fixed ? Partition::Cut::aligned : Partition::Cut::halves};
}

inline Partition at_root(const Problem& problem) { return tree(problem, problem.root); }

inline constexpr Algorithm algorithm{.name = "binomial",
                                     .serves = seven_ops & ~ops(Op::broadcast),
                                     .shape = sweeps::shape<at_root>,
                                     .step = sweeps::step<at_root>,
                                     .published = true};

inline constexpr Algorithm over_rendezvous{.name = "binomial",
                                           .serves = ops(Op::broadcast),
                                           .shape = sweeps::shape<at_root>,
                                           .step = sweeps::step<at_root>,
                                           .protocol = Protocol::rendezvous,
                                           .published = true};

}  // namespace tilecast::collectives::binomial
