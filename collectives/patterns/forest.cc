#include "collectives/patterns/forest.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "collectives/patterns/skips.hpp"
#include "base/memory/memo.hpp"
#include "collectives/patterns/tree_packing.hpp"

namespace tilecast::collectives {
namespace {

using Roots = std::array<int, Forest::most_trees>;
constexpr auto buffered_hop = static_cast<std::uint32_t>(steps_per_buffered_hop);

Forest& copy_trees(const TreePacking& packing, base::Arena& arena) {
  const LinkGraph& graph = packing.graph();
  Forest& forest = filled_array<Forest>(arena, 1).front();
  forest.trees = packing.trees();
  forest.nodes = filled_array<Forest::Node>(arena, to_size(forest.trees) * to_size(graph.size()));
  for (int tree = 0; tree < forest.trees; ++tree) {
    for (const int rank : packing.order(tree).subspan(1)) {
      const int arc = packing.arcs(tree)[to_size(rank)];
      forest.node(tree, rank) = {.up = {.hint = graph.arc(LinkGraph::reverse(arc)).hint},
                                 .down = {.hint = graph.arc(arc).hint},
                                 .parent = static_cast<std::int16_t>(graph.arc(arc).from)};
    }
  }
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

/// A reduce is the broadcast in reverse, so all of a core's children arrive in one step.
void time_rooted_trees(const TreePacking& packing, Forest& forest) {
  const std::span<int> lanes = packing.fans();
  std::ranges::fill(lanes, 0);
  std::uint32_t last = 0;
  for (int tree = 0; tree < forest.trees; ++tree) {
    for (const int rank : packing.order(tree).subspan(1)) {
      Forest::Node& node = forest.node(tree, rank);
      const Forest::Node& parent = forest.node(tree, node.parent);
      node.down.step = parent.parent == Forest::nobody ? 0 : parent.down.step + buffered_hop;
      node.down.lane = static_cast<std::uint8_t>(tree);
      node.up.lane = static_cast<std::uint8_t>(lanes[to_size(node.parent)]++);
      last = std::max(last, node.down.step);
    }
  }
  for (Forest::Node& node : forest.nodes) node.up.step = last - node.down.step;
  forest.steps = last + 1;
  forest.up_lanes = std::ranges::max(lanes);
  forest.down_lanes = forest.trees;
}

/// By Edmonds' theorem there are as many trees as the smallest cut has links. That cut is usually
/// round one tile; if it is not, the packing fails, and is tried with one tree fewer.
Forest& rooted_forest(const LinkGraph& graph, int root, int trees, base::Arena& kept,
                      base::Arena& working, const Parameters& knobs) {
  Roots roots;
  roots.fill(root);
  trees = std::min(trees, graph.fewest_links());
  TreePacking packing(graph, std::span(roots).first(to_size(trees)), TreePacking::Traffic::one_way,
                      working);
  packing.fan_limit = trees + (knobs.values[1] ? knobs.values[1] - 1 : 2);
  while (!packing.pack(trees, 1) && trees > 1) --trees;
  Forest& forest = copy_trees(packing, kept);
  if (graph.chip().topology.follows_hints && knobs.values[2] != 9) {
    add_skips(packing, std::max(std::ranges::max(packing.fans()), trees + (knobs.values[2] ? knobs.values[2] : 2)), forest, working);
  }
  time_rooted_trees(packing, forest);
  return forest;
}

/// Gives each transfer of an allreduce the first step in which its data is there and, in every
/// period, its links are free.
class Timetable {
 public:
  Timetable(const TreePacking& packing, Forest& forest, base::Arena& arena, int knob)
      : packing_(packing),
        graph_(packing.graph()),
        forest_(forest),
        knob_(knob),
        taken_(filled_array<std::uint32_t>(arena, graph_.grid().link_numbers())),
        lanes_(filled_array<std::uint8_t>(arena, forest.period * to_size(graph_.size()))) {}

  /// Until it gets its own, a node's `down.step` is the step after its last child's `up.step`.
  void add_partial_results(int tree) {
    const std::span<const int> order = packing_.order(tree);
    for (std::size_t i = order.size() - 1; i > 0; --i) {
      Forest::Node& node = forest_.node(tree, order[i]);
      const int arc = LinkGraph::reverse(packing_.arcs(tree)[to_size(order[i])]);
      reserve(arc, node.down.step == 0 ? 0 : node.down.step + wait_before(arc, false), node.up);
      std::uint32_t& complete = forest_.node(tree, node.parent).down.step;
      complete = std::max(complete, node.up.step + 1);
    }
    --forest_.node(tree, order.front()).down.step;
  }

  void add_results(int tree) {
    for (const int rank : packing_.order(tree).subspan(1)) {
      Forest::Node& node = forest_.node(tree, rank);
      const int arc = packing_.arcs(tree)[to_size(rank)];
      reserve(arc, forest_.node(tree, node.parent).down.step + 1 + wait_before(arc, true), node.down);
    }
  }

 private:
  /// The steps for which a chunk is buffered before it takes an arc.
  [[nodiscard]] std::uint32_t wait_before(int arc, bool down) const {
    const mpb::Topology& grid = graph_.grid();
    const auto from_middle = [&](int rank) {
      const auto [x, y] = graph_.tile(rank);
      return std::max(x - grid.columns / 2, grid.columns / 2 - x) +
             std::max(y - grid.rows / 2, grid.rows / 2 - y);
    };
    const bool outward = from_middle(graph_.arc(arc).to) > from_middle(graph_.arc(arc).from);
    if (knob_ == 2) return outward ? 0 : 1;
    if (knob_ == 3) return outward && down ? 0 : 1;
    if (knob_ == 4) return down ? 0 : 1;
    if (knob_ == 5) return outward ? 1 : 0;
    if (knob_ == 6) return 0;
    return 1;
  }

  /// If no step has the links free, it takes the one in which the receiver has the least to do.
  void reserve(int arc, std::uint32_t ready, Forest::Transfer& transfer) {
    const auto period = static_cast<std::uint32_t>(forest_.period);
    const std::span lanes = lanes_.subspan(to_size(graph_.arc(arc).to) * period, period);
    std::uint32_t taken = 0;
    graph_.for_each_link(arc, [&](std::size_t link) { taken |= taken_[link]; });
    const auto crowding = [&](std::uint32_t step) {
      const int used = lanes[step % period];
      const bool free = (taken >> step % period & 1U) == 0 && used < std::ssize(mpb::directions);
      return free ? 0 : 1 + used;
    };
    transfer.step = ready;
    for (std::uint32_t step = ready + 1; step < ready + period; ++step) {
      if (crowding(transfer.step) == 0) break;
      if (crowding(step) < crowding(transfer.step)) transfer.step = step;
    }
    const std::uint32_t phase = transfer.step % period;
    graph_.for_each_link(arc, [&](std::size_t link) { taken_[link] |= 1U << phase; });
    transfer.lane = lanes[phase]++;
    forest_.down_lanes = std::max<int>(forest_.down_lanes, lanes[phase]);
    forest_.steps = std::max<std::size_t>(forest_.steps, transfer.step + 1);
  }

  const TreePacking& packing_;
  const LinkGraph& graph_;
  Forest& forest_;
  int knob_;
  std::span<std::uint32_t> taken_;  ///< By link: a bit for each step of the period.
  std::span<std::uint8_t> lanes_;   ///< By rank and step of the period: its receives.
};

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
                         base::Arena& working, const Parameters& knobs) {
  const Roots roots = roots_near_middle(graph, trees);
  TreePacking packing(graph, std::span(roots).first(to_size(trees)),
                      TreePacking::Traffic::both_ways, working);
  int period = std::max(trees / 2 + 1, ceil_div(trees, graph.fewest_links())) + knobs.values[2];
  period = std::min(period, trees);
  while (!packing.pack(trees, period) && period < trees) ++period;
  Forest& forest = copy_trees(packing, kept);
  forest.period = to_size(period);
  Timetable timetable(packing, forest, working, knobs.values[1]);
  for (int tree = 0; tree < trees; ++tree) timetable.add_partial_results(tree);
  for (int tree = 0; tree < trees; ++tree) timetable.add_results(tree);
  return forest;
}

std::size_t kept_bytes(const Group& group, int trees) {
  return to_size(trees) * to_size(group.size) * sizeof(Forest::Node) + arena_overhead;
}

std::size_t working_bytes(const Group& group, int trees) {
  const std::size_t timetable = 4 * TeamGrid::most_routers(group) * sizeof(std::uint32_t) +
                                to_size(trees) * to_size(group.size) + arena_overhead;
  return LinkGraph::most_bytes(group) + TreePacking::most_bytes(group, trees) +
         std::max(timetable, skips_bytes(group));
}

}  // namespace

std::size_t forest_bytes(const Group& group, int trees) {
  return kept_bytes(group, trees) + working_bytes(group, trees);
}

const Forest& forest_for(const Problem& problem, int trees, const Parameters& knobs) {
  const Group& group = *problem.group;
  const bool rooted = is_rooted(problem.op);
  const base::Memo::Key key = {group.digest, to_size(rooted ? problem.root + 1 : 0) << 8U | to_size(trees) | to_size(knobs.values[1] * 16 + knobs.values[2]) << 40U};
  if (const auto* known = group.memo->find<Forest>(key)) return *known;
  const auto make = [&](base::Arena& kept, base::Arena& working) -> const Forest& {
    const LinkGraph graph(group, working);
    const Forest& forest = rooted ? rooted_forest(graph, problem.root, trees, kept, working, knobs)
                                  : allreduce_forest(graph, trees, kept, working, knobs);
    list_children(forest, group.size);
    return forest;
  };
  return group.memo->add<Forest>(key, kept_bytes(group, trees), working_bytes(group, trees), make);
}

}  // namespace tilecast::collectives
