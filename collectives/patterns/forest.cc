#include "collectives/patterns/forest.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/memory/memo.hpp"
#include "collectives/patterns/allreduce_timetable.hpp"
#include "collectives/patterns/rooted_timetable.hpp"
#include "collectives/patterns/skip_chain.hpp"
#include "collectives/patterns/tree_packing.hpp"

namespace tilecast::collectives {
namespace {

using Roots = std::array<int, Forest::most_trees>;

Forest& empty_forest(const TreePacking& packing, base::Arena& arena) {
  Forest& forest = filled_array<Forest>(arena, 1).front();
  forest.trees = packing.trees();
  forest.nodes =
      filled_array<Forest::Node>(arena, to_size(forest.trees) * to_size(packing.graph().size()));
  return forest;
}

/// Lists each core's children by the steps in which their partial results arrive.
void list_children(const Forest& forest, int cores) {
  for (int rank = 0; rank < cores; ++rank) {
    for (int tree = 0; tree < forest.trees; ++tree) {
      Forest::Node& node = forest.node(tree, rank);
      if (node.parent == Forest::nobody) continue;
      std::int16_t* link = &forest.node(tree, node.parent).first_child;
      while (*link != Forest::nobody && forest.node(tree, *link).up.step <= node.up.step) {
        link = &forest.node(tree, *link).next_sibling;
      }
      node.next_sibling = std::exchange(*link, static_cast<std::int16_t>(rank));
    }
  }
}

/// By Edmonds' theorem there are as many trees as the smallest cut has links. That cut is usually
/// round one tile; if it is not, the packing fails, and is tried with one tree fewer.
Forest& rooted_forest(const LinkGraph& graph, int root, int trees, bool skips, base::Arena& kept,
                      base::Arena& working) {
  Roots roots;
  roots.fill(root);
  trees = std::min(trees, graph.fewest_links());
  TreePacking packing(graph, std::span(roots).first(to_size(trees)), TreePacking::Traffic::one_way,
                      working);
  while (!packing.pack(trees, 1) && trees > 1) --trees;
  Forest& forest = empty_forest(packing, kept);
  time_rooted_trees(packing, skips, forest, working);
  return forest;
}

/// The roots lie on the middle row and the middle column, so that each tree has a spine of its own.
/// The outer ones come first, because their paths are the longest.
Roots roots_near_middle(const LinkGraph& graph, int trees) {
  const mpb::Topology& grid = graph.grid();
  Roots roots = {};
  for (int tree = 0; tree < trees; ++tree) {
    const int inwards = (trees - 1) / 2 - tree / 2;
    const int offset = inwards % 2 == 0 ? inwards / 2 : -(inwards + 1) / 2;
    mpb::Tile place{grid.columns / 2, grid.rows / 2};
    if (tree % 2 == 1) place.x = wrap(place.x + offset, grid.columns);
    if (tree % 2 == 0) place.y = wrap(place.y + offset, grid.rows);
    roots[to_size(tree)] = graph.nearest(place);
  }
  return roots;
}

/// On a full rectangle a link carries half of the trees' branches, and one spine.
Forest& allreduce_forest(const LinkGraph& graph, int trees, base::Arena& kept,
                         base::Arena& working) {
  const int side = std::min(graph.grid().columns, graph.grid().rows);
  trees = side == 1 ? 1 : std::min(trees, 2 * side);
  const Roots roots = roots_near_middle(graph, trees);
  TreePacking packing(graph, std::span(roots).first(to_size(trees)),
                      TreePacking::Traffic::both_ways, working);
  int period = std::max(trees / 2 + 1, ceil_div(trees, graph.fewest_links()));
  while (!packing.pack(trees, period) && period < trees) ++period;
  Forest& forest = empty_forest(packing, kept);
  forest.period = to_size(period);
  time_allreduce(packing, forest, working);
  return forest;
}

/// A reduce polls for credit, so it has long chunks, and each level costs it more.
bool has_skips(const Problem& problem, int trees) {
  if (problem.op != Op::broadcast) return problem.op == Op::reduce;
  const int side = ceil_root(problem.size(), 2);
  return skips_gain(problem, trees, side, side);
}

std::size_t kept_bytes(const Group& group, int trees) {
  return to_size(trees) * to_size(group.size) * sizeof(Forest::Node) + arena_overhead;
}

std::size_t working_bytes(const Group& group, int trees) {
  return LinkGraph::most_bytes(group) + TreePacking::most_bytes(group, trees) +
         std::max(rooted_timetable_bytes(group), allreduce_timetable_bytes(group, trees));
}

}  // namespace

std::size_t forest_bytes(const Group& group, int trees) {
  return kept_bytes(group, trees) + working_bytes(group, trees);
}

const Forest& forest_for(const Problem& problem, int trees) {
  const Group& group = *problem.group;
  const bool rooted = is_rooted(problem.op);
  const bool skips = has_skips(problem, trees);
  const std::size_t kind = rooted ? 2 * to_size(problem.root + 1) + (skips ? 1 : 0) : 0;
  const base::Memo::Key key = {group.digest, kind << 8U | to_size(trees)};
  if (const auto* known = group.memo->find<Forest>(key)) return *known;
  while (trees > 1 && forest_bytes(group, trees) > group.memo->room()) --trees;
  const auto make = [&](base::Arena& kept, base::Arena& working) -> const Forest& {
    const LinkGraph graph(group, working);
    const Forest& forest = rooted ? rooted_forest(graph, problem.root, trees, skips, kept, working)
                                  : allreduce_forest(graph, trees, kept, working);
    list_children(forest, group.size);
    return forest;
  };
  return group.memo->add<Forest>(key, kept_bytes(group, trees), working_bytes(group, trees), make);
}

}  // namespace tilecast::collectives
