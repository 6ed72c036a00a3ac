// A pipelined k-ary tree in the manner of OC-Bcast, on the engine's own protocol: chunks flow down
// for a broadcast, up for a reduce, and both ways at once for an allreduce, where each core
// combines straight from its children's chunks. Positions follow the mesh, so k = 1 is a chain of
// neighbours; k = P - 1 is flat. About log_k P + n / chunk steps; an inner core combines kn bytes.
#pragma once

#include <cstddef>

#include "collectives/algorithms/algorithm.hpp"
#include "collectives/algorithms/kary_tree.hpp"
#include "collectives/algorithms/layout.hpp"
#include "collectives/algorithms/systolic.hpp"

namespace tilecast::collectives::tree {

inline KaryTree<Snake> along_mesh(const Problem& problem, const Parameters& parameters) {
  return {Snake(*problem.group), problem.size(), problem.root, parameters.radix};
}

/// Arrivals go up the tree, and the release comes down.
inline void barrier(const KaryTree<Snake>& tree, int rank, std::size_t index, Step& step) {
  const systolic::Node node = tree.node(rank);
  const std::size_t arrives = to_size(tree.height() - node.depth);
  const std::size_t releases = to_size(tree.height() + node.depth);
  for (int birth = 0; birth < node.children; ++birth) {
    if (index + 1 == arrives) step.await(tree.child(rank, birth));
    if (index == releases) step.signal(tree.child(rank, birth));
  }
  if (node.depth > 0 && index == arrives) step.signal(node.parent);
  if (node.depth > 0 && index + 1 == releases) step.await(node.parent);

  if (index + 1 < arrives) step.idle_until(arrives - 1);
  if (index >= arrives && index + 1 < releases) step.idle_until(releases - 1);
  if (index >= releases) step.idle_until(never);
}

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  const KaryTree<Snake> tree = along_mesh(problem, parameters);
  if (problem.op == Op::barrier) return {.steps = 2 * to_size(tree.height())};
  return systolic::shape(tree, problem, parameters);
}

inline void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
                 Step& step) {
  const KaryTree<Snake> tree = along_mesh(problem, parameters);
  if (problem.op == Op::barrier) return barrier(tree, rank, index, step);
  systolic::step(tree, problem, parameters, rank, index, step);
}

inline void propose(const Problem& problem, const Room& /*room*/, Proposals& proposals) {
  const int others = problem.size() - 1;
  if (problem.op != Op::barrier) proposals.add({.radix = 1});
  proposals.add_radices({2, 3, 4, 7, ceil_root(others, 3), ceil_root(others, 2), others}, others);
}

inline constexpr Algorithm algorithm{.name = "tree",
                                     .shape = shape,
                                     .step = step,
                                     .propose = propose,
                                     .radix = {"k", 1, max_fan - 1},
                                     .pipelined = true};

}  // namespace tilecast::collectives::tree
