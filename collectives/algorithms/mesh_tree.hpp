// A pipelined tree whose every edge is one hop: it runs along the root's row, and from there along
// every column. No link carries a chunk twice, and most cores have a single child. It is the
// row-then-column pattern of Luczynski et al. (HPDC 2024). The mesh's radius + n / chunk steps.
#pragma once

#include <algorithm>

#include "base/memory/inplace_vector.hpp"
#include "collectives/patterns/pipelined_tree.hpp"
#include "collectives/patterns/rank_geometry.hpp"
#include "collectives/patterns/skip_chain.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::mesh_tree {

class MeshTree {
 public:
  /// An allreduce is free to choose its root, and takes the middle core.
  MeshTree(const Problem& problem, const Parameters& /*parameters*/) : rectangle_(*problem.group) {
    const int root = problem.op == Op::allreduce
                         ? rectangle_.rank(rectangle_.width / 2, rectangle_.height / 2)
                         : problem.root;
    const auto axis = [&](int size, int place) {
      // A one-way torus counts as a ring too: its second network runs the other way.
      const int behind = wraps(*problem.group) ? (size - 1) / 2 : place;
      return ChainAxis{size, place, {size - 1 - behind, false}, {behind, false}};
    };
    across_ = axis(rectangle_.width, rectangle_.x(root));
    down_ = axis(rectangle_.height, rectangle_.y(root));
  }

  [[nodiscard]] int height() const { return across_.height() + down_.height(); }
  [[nodiscard]] int most_children() const { return static_cast<int>(children({}).size()); }

  [[nodiscard]] pipelined_tree::Node node(int rank) const {
    const Offset here = offset(rank);
    const int depth = across_.depth(here.x) + down_.depth(here.y);
    if (depth == 0) return {.children = most_children()};
    const Offset parent =
        here.y != 0 ? Offset{here.x, down_.parent(here.y)} : Offset{across_.parent(here.x), 0};
    const Children siblings = children(parent);
    const auto index = static_cast<int>(std::ranges::find(siblings, rank) - siblings.begin());
    return {depth, rank_at(parent), index, static_cast<int>(children(here).size())};
  }

  [[nodiscard]] int child(int rank, int child_index) const {
    return children(offset(rank)).begin()[child_index];
  }

 private:
  /// From the root.
  struct Offset {
    int x = 0;
    int y = 0;
  };
  using Children = base::InplaceVector<int, 4>;

  [[nodiscard]] Offset offset(int rank) const {
    return {across_.offset(rectangle_.x(rank)), down_.offset(rectangle_.y(rank))};
  }
  [[nodiscard]] int rank_at(Offset offset) const {
    return rectangle_.rank(across_.place(offset.x), down_.place(offset.y));
  }

  /// Those along the row come first, because their subtrees are the deeper ones.
  [[nodiscard]] Children children(Offset at) const {
    Children found;
    if (at.y == 0) across_.for_each_child(at.x, [&](int x) { found.push_back(rank_at({x, 0})); });
    down_.for_each_child(at.y, [&](int y) { found.push_back(rank_at({at.x, y})); });
    return found;
  }

  Rectangle rectangle_;
  ChainAxis across_;
  ChainAxis down_;
};

inline constexpr Algorithm algorithm{.name = "mesh-tree",
                                     .serves = ops(Op::broadcast, Op::reduce, Op::allreduce),
                                     .shape = pipelined_tree::shape<MeshTree>,
                                     .step = pipelined_tree::step<MeshTree>,
                                     .pipelined = true,
                                     .zero_copy = ops(Op::broadcast, Op::allreduce)};

}  // namespace tilecast::collectives::mesh_tree
