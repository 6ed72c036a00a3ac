// The multi-link tree, for short vectors: in N dimensions the root cuts the cores into 2N + 1
// parts, sends to one core of each other part over a different link, and all parts recurse.
// Chan, van de Geijn, Gropp, Thakur: Collective communication on architectures that support
// simultaneous communication over multiple links, PPoPP 2006. ceil(log_(2N+1) P) steps in a sweep.
#pragma once

#include "collectives/patterns/tree_sweep.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::multilink_tree {

inline Partition tree(const Problem& problem) {
  return {*problem.group, problem.root, Partition::Cut::multilink};
}

inline constexpr Algorithm algorithm{.name = "multilink-tree",
                                     .serves = seven_ops,
                                     .shape = sweeps::shape<tree>,
                                     .step = sweeps::step<tree>,
                                     .published = true};

}  // namespace tilecast::collectives::multilink_tree
