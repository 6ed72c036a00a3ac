// A pipelined k-ary tree in the manner of OC-Bcast, on the executor's own protocol. Chunks flow
// down for a broadcast, up for a reduce, and in both directions at once for an allreduce; a core
// combines straight from its children's chunks. Cores are in snake order, so k = 1 is a chain of
// neighbours, and k = P - 1 is flat. About log_k P + n / chunk steps; an inner core combines kn
// bytes.
#pragma once

#include <array>

#include "collectives/patterns/kary_tree.hpp"
#include "collectives/patterns/pipelined_tree.hpp"
#include "collectives/patterns/rank_geometry.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::tree {

inline void add_candidates(const Problem& problem, const BufferBudget& /*budget*/,
                           Candidates& candidates) {
  const int others = problem.size() - 1;
  candidates.add_radices({1, 2, 3, 4, 7, ceil_root(others, 3), ceil_root(others, 2), others},
                         others);
}

inline constexpr auto declared = std::to_array({Parameter{"k", 1, max_fan - 1}});

inline constexpr Algorithm algorithm{.name = "tree",
                                     .serves = ops(Op::broadcast, Op::reduce, Op::allreduce),
                                     .shape = pipelined_tree::shape<KaryTree<Snake>>,
                                     .step = pipelined_tree::step<KaryTree<Snake>>,
                                     .add_candidates = add_candidates,
                                     .parameters = declared,
                                     .pipelined = true,
                                     .zero_copy = ops(Op::broadcast, Op::allreduce)};

}  // namespace tilecast::collectives::tree
