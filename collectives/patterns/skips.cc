#include "collectives/patterns/skips.hpp"

#include <algorithm>

namespace tilecast::collectives {
namespace {

constexpr int none = LinkGraph::none;

/// A core before any skip is added. Heights are those that the best skips below it would give.
struct Subtree {
  int ahead = none;  ///< The child straight on, if a chunk could come back from it.
  int aside = 0;     ///< The height over its other children.
  int whole = 0;     ///< ... over all of them.
  int depth = none;  ///< Its own in the new tree, once it has its place there.
};

class Skipper {
 public:
  Skipper(const TreePacking& packing, int tree, int most_children, std::span<Subtree> subtrees)
      : packing_(packing),
        graph_(packing.graph()),
        tree_(tree),
        most_children_(most_children),
        subtrees_(subtrees) {}

  void run(const Forest& forest) {
    const std::span<int> order = packing_.order(tree_);
    std::ranges::fill(subtrees_, Subtree{});
    for (std::size_t i = order.size() - 1; i > 0; --i) measure(order[i]);
    const int height = of(order.front()).whole;
    of(order.front()).depth = 0;
    for (const int rank : order) {
      if (of(rank).depth != none) continue;
      place(rank, best_skip(rank, height - of(arc_to(rank).from).depth).target, forest);
    }
    std::ranges::sort(order, {}, [&](int rank) { return std::pair(of(rank).depth, rank); });
  }

 private:
  /// The parent of some core sends to `target` instead. `height` counts from that parent.
  struct Skip {
    int target = 0;
    int height = 0;
  };

  [[nodiscard]] Subtree& of(int rank) const { return subtrees_[to_size(rank)]; }
  [[nodiscard]] int arc_number(int rank) const { return packing_.arcs(tree_)[to_size(rank)]; }
  [[nodiscard]] const LinkGraph::Arc& arc_to(int rank) const {
    return graph_.arc(arc_number(rank));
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
      if (height < best.height && packing_.fans()[to_size(rank)] < most_children_) {
        best = {rank, height};
      }
    }
    return best;
  }

  void measure(int rank) {
    const int parent = arc_to(rank).from;
    const int height = best_skip(rank, 0).height;
    of(parent).whole = std::max(of(parent).whole, height);
    if (runs_on(parent, rank)) {
      of(parent).ahead = rank;
    } else {
      of(parent).aside = std::max(of(parent).aside, height);
    }
  }

  [[nodiscard]] bool runs_on(int parent, int child) const {
    if (arc_number(parent) == none || !arc_to(parent).is_straight() ||
        !arc_to(child).is_straight() || arc_to(parent).first != arc_to(child).first) {
      return false;
    }
    bool free = true;
    graph_.for_each_link(LinkGraph::reverse(arc_number(child)),
                         [&](std::size_t link) { free = free && packing_.loads()[link] == 0; });
    return free;
  }

  void place(int first, int target, const Forest& forest) {
    const int parent = arc_to(first).from;
    forest.node(tree_, target).parent = static_cast<std::int16_t>(parent);
    of(target).depth = of(parent).depth + 1;
    ++packing_.fans()[to_size(target)];
    --packing_.fans()[to_size(first)];
    for (int rank = target; rank != first; rank = arc_to(rank).from) {
      const int back = LinkGraph::reverse(arc_number(rank));
      const LinkGraph::Arc& arc = graph_.arc(back);
      Forest::Node& node = forest.node(tree_, arc.to);
      node.parent = static_cast<std::int16_t>(rank);
      node.down.hint = arc.hint;
      node.up.hint = opposite(arc.hint);
      of(arc.to).depth = of(rank).depth + 1;
      graph_.for_each_link(back, [&](std::size_t link) { ++packing_.loads()[link]; });
    }
  }

  const TreePacking& packing_;
  const LinkGraph& graph_;
  int tree_;
  int most_children_;
  std::span<Subtree> subtrees_;
};

}  // namespace

void add_skips(const TreePacking& packing, int most_children, const Forest& forest,
               base::Arena& arena) {
  const std::span subtrees = filled_array<Subtree>(arena, to_size(packing.graph().size()));
  for (int tree = 0; tree < packing.trees(); ++tree) {
    Skipper(packing, tree, most_children, subtrees).run(forest);
  }
}

}  // namespace tilecast::collectives
