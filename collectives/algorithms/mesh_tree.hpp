// A pipelined tree whose every edge is one hop: it runs along the root's row, and from there along
// every column. No link carries a chunk twice, and most cores have a single child. It is the
// row-then-column pattern of Luczynski et al. (HPDC 2024). The mesh's radius + n / chunk steps.
#pragma once

#include <algorithm>
#include <array>

#include "collectives/patterns/pipelined_tree.hpp"
#include "collectives/patterns/rank_geometry.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::mesh_tree {

class MeshTree {
 public:
  /// An allreduce is free to choose its root, and takes the middle core.
  explicit MeshTree(const Problem& problem) : rectangle_(*problem.group) {
    const int root = problem.op == Op::allreduce
                         ? rectangle_.rank(rectangle_.width / 2, rectangle_.height / 2)
                         : problem.root;
    // A one-way torus counts as a ring too: its second network runs the other way.
    const bool ring = wraps(*problem.group);
    across_ = {rectangle_.width, rectangle_.x(root), ring};
    down_ = {rectangle_.height, rectangle_.y(root), ring};
  }

  [[nodiscard]] int height() const { return across_.reach() + down_.reach(); }
  [[nodiscard]] int most_children() const { return children({}).count; }

  [[nodiscard]] pipelined_tree::Node node(int rank) const {
    const Offset here = offset(rank);
    const int depth = std::max(here.x, -here.x) + std::max(here.y, -here.y);
    if (depth == 0) return {.children = most_children()};
    const Offset parent =
        here.y != 0 ? Offset{here.x, nearer(here.y)} : Offset{nearer(here.x), here.y};
    const Children siblings = children(parent);
    const auto* const found = std::find(siblings.ranks.begin(), siblings.ranks.end(), rank);
    return {depth, rank_at(parent), static_cast<int>(found - siblings.ranks.begin()),
            children(here).count};
  }

  [[nodiscard]] int child(int rank, int child_index) const {
    return children(offset(rank)).ranks[to_size(child_index)];
  }

 private:
  /// One dimension, as seen from the root.
  struct RootedAxis {
    int size = 1;
    int root = 0;
    bool ring = false;

    [[nodiscard]] int most() const { return ring ? size / 2 : size - 1 - root; }
    [[nodiscard]] int least() const { return most() - (size - 1); }
    [[nodiscard]] int reach() const { return std::max(most(), -least()); }
    [[nodiscard]] int offset(int at) const { return wrap(at - root - least(), size) + least(); }
  };
  struct Offset {
    int x = 0;
    int y = 0;
  };
  struct Children {
    std::array<int, 4> ranks = {};
    int count = 0;
  };

  static int nearer(int distance) { return distance > 0 ? distance - 1 : distance + 1; }

  [[nodiscard]] Offset offset(int rank) const {
    return {across_.offset(rectangle_.x(rank)), down_.offset(rectangle_.y(rank))};
  }
  [[nodiscard]] int rank_at(Offset offset) const {
    return rectangle_.rank(wrap(across_.root + offset.x, across_.size),
                           wrap(down_.root + offset.y, down_.size));
  }

  /// Those along the row come first, because their subtrees are the deeper ones.
  [[nodiscard]] Children children(Offset at) const {
    Children found;
    const auto add = [&](int x, int y) { found.ranks[to_size(found.count++)] = rank_at({x, y}); };
    if (at.y == 0 && at.x >= 0 && at.x < across_.most()) add(at.x + 1, 0);
    if (at.y == 0 && at.x <= 0 && at.x > across_.least()) add(at.x - 1, 0);
    if (at.y >= 0 && at.y < down_.most()) add(at.x, at.y + 1);
    if (at.y <= 0 && at.y > down_.least()) add(at.x, at.y - 1);
    return found;
  }

  Rectangle rectangle_;
  RootedAxis across_;
  RootedAxis down_;
};

inline MeshTree tree(const Problem& problem, const Parameters& /*parameters*/) {
  return MeshTree(problem);
}

inline constexpr Algorithm algorithm{.name = "mesh-tree",
                                     .serves = ops(Op::broadcast, Op::reduce, Op::allreduce),
                                     .shape = pipelined_tree::shape<tree>,
                                     .step = pipelined_tree::step<tree>,
                                     .pipelined = true};

}  // namespace tilecast::collectives::mesh_tree
