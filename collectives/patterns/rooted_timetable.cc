#include "collectives/patterns/rooted_timetable.hpp"

#include <algorithm>
#include <cstdint>

namespace tilecast::collectives {
namespace {

constexpr int none = LinkGraph::none;

/// A core in the packed tree. Its heights are those that the best skips below it give.
struct Subtree {
  int ahead = none;  ///< The child straight on, if a chunk could come back from it.
  int aside = 0;     ///< The height over its other children.
  int whole = 0;     ///< ... over all of them.
  int depth = none;  ///< Its own in the tree with skips, once it has its place there.
};

class SkipFinder {
 public:
  SkipFinder(const TreePacking& packing, bool skips, Forest& forest, base::Arena& arena)
      : packing_(packing),
        graph_(packing.graph()),
        skips_(skips),
        forest_(forest),
        loads_(filled_array(arena, packing.loads().size(), 0)),
        subtrees_(filled_array<Subtree>(arena, to_size(graph_.size()))) {
    std::ranges::copy(packing.loads(), loads_.begin());
  }

  /// Sets each core's parent and its transfer down. Each tree in turn gets its least height, and
  /// puts off each skip for as long as it can, which leaves links to the others.
  void run() {
    for (tree_ = 0; tree_ < packing_.trees(); ++tree_) {
      const std::span<const int> order = packing_.order(tree_);
      std::ranges::fill(subtrees_, Subtree{});
      for (std::size_t i = order.size() - 1; i > 0; --i) measure(order[i]);
      const int height = of(order.front()).whole;
      of(order.front()).depth = 0;
      for (const int rank : order) {
        if (of(rank).depth != none) continue;
        place(rank, best_skip(rank, height - of(arc_to(rank).from).depth).target);
      }
    }
  }

 private:
  /// The parent of some core sends to `target` instead. `height` counts from that parent.
  struct Skip {
    int target = 0;
    int height = 0;
  };

  [[nodiscard]] Subtree& of(int rank) const { return subtrees_[to_size(rank)]; }
  [[nodiscard]] const LinkGraph::Arc& arc_to(int rank) const {
    return graph_.arc(packing_.arc_to(tree_, rank));
  }

  /// The shortest skip whose height is `enough`, or else the one with the least height.
  [[nodiscard]] Skip best_skip(int first, int enough) const {
    Skip best{first, 1 + of(first).whole};
    int behind = 0;  // The height of what the target must send back to.
    for (int rank = first; best.height > enough && of(rank).ahead != none;) {
      behind = std::max(behind, of(rank).aside) + 1;
      if (1 + behind >= best.height) break;
      rank = of(rank).ahead;
      const int height = 1 + std::max(behind, of(rank).whole);
      if (height < best.height) best = {rank, height};
    }
    return best;
  }

  void measure(int rank) {
    const int parent = arc_to(rank).from;
    const int height = best_skip(rank, 0).height;
    of(parent).whole = std::max(of(parent).whole, height);
    if (skips_ && runs_on(parent, rank)) {
      of(parent).ahead = rank;
    } else {
      of(parent).aside = std::max(of(parent).aside, height);
    }
  }

  /// On a torus, only a hint keeps a long skip from going the other way round.
  [[nodiscard]] bool runs_on(int parent, int child) const {
    const mpb::Topology& topology = graph_.chip().topology;
    if (packing_.arc_to(tree_, parent) == none || !arc_to(parent).is_straight() ||
        !arc_to(child).is_straight() || arc_to(parent).first != arc_to(child).first ||
        (topology.wraps() && !topology.follows_hints)) {
      return false;
    }
    bool free = true;
    graph_.for_each_link(LinkGraph::reverse(packing_.arc_to(tree_, child)),
                         [&](std::size_t link) { free = free && loads_[link] == 0; });
    return free;
  }

  void place(int first, int target) {
    attach(target, arc_to(first).from, packing_.arc_to(tree_, first));
    for (int rank = target; rank != first; rank = arc_to(rank).from) {
      const int back = LinkGraph::reverse(packing_.arc_to(tree_, rank));
      attach(arc_to(rank).from, rank, back);
      graph_.for_each_link(back, [&](std::size_t link) { ++loads_[link]; });
    }
  }

  /// The route begins as `arc` does.
  void attach(int rank, int parent, int arc) {
    of(rank).depth = of(parent).depth + 1;
    forest_.node(tree_, rank) = {
        .up = {.hint = graph_.arc(LinkGraph::reverse(arc)).hint},
        .down = {static_cast<std::uint32_t>(to_size(of(parent).depth) * steps_per_buffered_hop),
                 static_cast<std::uint8_t>(tree_), graph_.arc(arc).hint},
        .parent = static_cast<std::int16_t>(parent)};
  }

  const TreePacking& packing_;
  const LinkGraph& graph_;
  bool skips_;
  Forest& forest_;
  std::span<int> loads_;
  std::span<Subtree> subtrees_;
  int tree_ = 0;
};

}  // namespace

void time_rooted_trees(const TreePacking& packing, bool skips, Forest& forest, base::Arena& arena) {
  SkipFinder(packing, skips, forest, arena).run();
  std::uint32_t last = 0;
  for (const Forest::Node& node : forest.nodes) last = std::max(last, node.down.step);
  forest.steps = last + 1;
  forest.down_lanes = forest.trees;
  // A reduce is the broadcast in reverse, so all of a core's children arrive in one step.
  const std::span lanes = filled_array<std::uint8_t>(arena, to_size(packing.graph().size()));
  for (Forest::Node& node : forest.nodes) {
    if (node.parent == Forest::nobody) continue;
    node.up.step = last - node.down.step;
    node.up.lane = lanes[to_size(node.parent)]++;
  }
  forest.up_lanes = std::ranges::max(lanes);
}

std::size_t rooted_timetable_bytes(const Group& group) {
  return TeamGrid::most_links(group) * sizeof(int) + to_size(group.size) * (sizeof(Subtree) + 1) +
         arena_overhead;
}

}  // namespace tilecast::collectives
