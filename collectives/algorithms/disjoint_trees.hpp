// A broadcast down several spanning trees that share no link, each with a slice of the vector. Two
// steps for each level, plus n / (trees * chunk), with one chunk on each link.
//
// A tree has a spine along the root's row, and branches along the other columns. The links of the
// root's own column belong to the transposed tree, so that column is fed from the one beside it. A
// mesh has two trees, because a corner has only two links; a torus has four. On a mesh the links
// back towards the root stay free, so spines and branches are skip chains, unless the vector is
// so long that their depth hardly matters.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "base/memory/inplace_vector.hpp"
#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/rank_geometry.hpp"
#include "collectives/patterns/skip_chain.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::disjoint_trees {

class DisjointTree {
 public:
  struct Node {
    int depth = 0;
    int parent = 0;
    base::InplaceVector<int, 4> children = {};
  };

  /// On a torus, trees 0 and 1 run in opposite directions, so a one-way torus uses both networks.
  /// If the team is a single row or column, all spines run along it.
  DisjointTree(const Problem& problem, int index)
      : rectangle_(*problem.group),
        transposed_(rectangle_.width == 1 || (rectangle_.height > 1 && index % 2 == 1)) {
    const bool ring = wraps(*problem.group);
    const bool ascends = index == 0 || index == 3;
    const bool skips =
        !ring && problem.has_dma() && skips_gain(problem, 2, rectangle_.width, rectangle_.height);
    const auto axis = [&](int size, int root) {
      const int behind = ring ? (ascends ? 0 : size - 1) : root;
      return ChainAxis{size, root, {size - 1 - behind, skips}, {behind, skips}};
    };
    spine_ = axis(rectangle_.width, rectangle_.x(problem.root));
    branch_ = axis(rectangle_.height, rectangle_.y(problem.root));
    if (transposed_) std::swap(spine_, branch_);
    // The neighbour whose link towards the root's column no other tree uses.
    feeder_ = spine_.ahead.length() > 0 ? 1 : -1;
    if (ring) feeder_ *= spine_.size - 1;
  }

  [[nodiscard]] int height() const {
    if (branch_.size == 1) return spine_.height();
    int longest_branch = 0;
    for (int along = 0; along < branch_.group(); ++along) {
      longest_branch = std::max(longest_branch, branch(along).height());
    }
    return std::max(spine_.height(), spine_.depth(feeder_) + 1) + longest_branch;
  }

  [[nodiscard]] Node node(int rank) const {
    const TreeOffset at = offset_of(rank);
    const bool fed_from_side = at.along == 0 && at.out != 0;
    const int along = fed_from_side ? feeder_ : at.along;
    Node node{.depth = spine_.depth(along) + branch(along).depth(at.out) + (fed_from_side ? 1 : 0)};
    if (at.out == 0) {
      node.parent = rank_at({spine_.parent(along), 0});
    } else {
      node.parent = rank_at({along, fed_from_side ? at.out : branch(along).parent(at.out)});
    }
    add_children(at, node);
    return node;
  }

 private:
  struct TreeOffset {
    int along = 0;  ///< Along the spine.
    int out = 0;    ///< Along a branch.
  };

  /// The target of a skip has two children. Each tree has those cores on diagonals of its own, so
  /// that few cores have two children in both trees.
  [[nodiscard]] ChainAxis branch(int along) const {
    const int shift = std::max(along, -along) + (transposed_ ? branch_.group() / 2 : 0);
    return {branch_.size, branch_.root, branch_.ahead.shifted(shift),
            branch_.behind.shifted(shift)};
  }

  [[nodiscard]] TreeOffset offset_of(int rank) const {
    const int x = rectangle_.x(rank);
    const int y = rectangle_.y(rank);
    return {spine_.offset(transposed_ ? y : x), branch_.offset(transposed_ ? x : y)};
  }
  [[nodiscard]] int rank_at(TreeOffset at) const {
    const int along = spine_.place(at.along);
    const int out = branch_.place(at.out);
    return transposed_ ? rectangle_.rank(out, along) : rectangle_.rank(along, out);
  }

  void add_children(TreeOffset at, Node& node) const {
    const auto add = [&](int along, int out) { node.children.push_back(rank_at({along, out})); };
    if (at.out == 0) spine_.for_each_child(at.along, [&](int along) { add(along, 0); });
    if (at.along == 0) return;
    branch(at.along).for_each_child(at.out, [&](int out) { add(at.along, out); });
    if (at.out != 0 && at.along == feeder_) add(0, at.out);
  }

  Rectangle rectangle_;
  bool transposed_;
  ChainAxis spine_;
  ChainAxis branch_;
  int feeder_ = 1;
};

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  const int trees = parameters.radix();
  const Pieces chunks = chunks_of(cut(problem, whole(problem), trees)[0], parameters);
  const int height = std::max(DisjointTree(problem, 0).height(), DisjointTree(problem, 1).height());
  return {.steps = chunks.count() + to_size(height - 1) * steps_per_buffered_hop,
          .longest = chunks.length,
          .out_lanes = trees,
          .in_lanes = trees,
          .slack = parameters.zero_copy == ZeroCopy::on ? steps_per_buffered_hop - 1 : 0};
}

inline void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
                 Step& step) {
  const Pieces slices = cut(problem, whole(problem), parameters.radix());
  std::size_t next = never;
  for (int tree = 0; to_size(tree) < slices.count(); ++tree) {
    const DisjointTree spanning(problem, tree);
    const DisjointTree::Node node = spanning.node(rank);
    const Pieces chunks = chunks_of(slices[to_size(tree)], parameters);
    // The chunk that leaves the cores at some depth in this step; empty if there is none.
    const auto leaving = [&](int depth) {
      return chunk_due(chunks, to_size(depth) * steps_per_buffered_hop, index, next).output();
    };
    if (node.depth > 0) step.receive_result({node.parent, {tree, tree}}, leaving(node.depth - 1));
    for (const int child : node.children)
      step.send_result({child, {tree, tree}}, leaving(node.depth));
  }
  step.idle_until(next);
}

inline void add_candidates(const Problem& problem, const BufferBudget& /*budget*/,
                           Candidates& candidates) {
  candidates.add_radices({2, 4}, wraps(*problem.group) ? 4 : 2);
}

/// In any other team these trees would share links, and `packed-trees` takes their place.
inline bool may_gain(const Problem& problem) { return is_whole_rectangle(*problem.group); }

inline constexpr auto declared = std::to_array({Parameter{"trees", 2, 4}});

inline constexpr Algorithm algorithm{.name = "disjoint-trees",
                                     .serves = ops(Op::broadcast),
                                     .shape = shape,
                                     .step = step,
                                     .add_candidates = add_candidates,
                                     .may_gain = may_gain,
                                     .parameters = declared,
                                     .pipelined = true,
                                     .streams_by_dma = true,
                                     .zero_copy = ops(Op::broadcast)};

}  // namespace tilecast::collectives::disjoint_trees
