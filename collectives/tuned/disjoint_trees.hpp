// A broadcast down several spanning trees that share no link, each with a slice of the vector.
// A tree is a comb: its spine runs along the root's row, and its teeth along the other columns. The
// root's own column belongs to the transposed comb, so its cores are fed from the side instead.
// A mesh has room for these two, which is all that a corner's links allow; a torus for four.
// About 2 (columns + rows) + n / (trees * chunk) steps, with one chunk on each link.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "collectives/algorithms/algorithm.hpp"
#include "collectives/algorithms/blocks.hpp"
#include "collectives/algorithms/layout.hpp"

namespace tilecast::collectives::disjoint_trees {

/// One dimension, as offsets from the root. On a ring they all lie to one side.
struct Axis {
  int size = 1;
  int root = 0;
  int least = 0;

  [[nodiscard]] int most() const { return least + size - 1; }
  [[nodiscard]] int reach() const { return std::max(most(), -least); }
  [[nodiscard]] int offset(int place) const { return wrap(place - root - least, size) + least; }
  [[nodiscard]] int place(int offset) const { return wrap(root + offset, size); }
};

class Comb {
 public:
  struct Node {
    int depth = 0;
    int parent = 0;
    std::array<int, 3> ranks = {};
    std::size_t count = 0;

    [[nodiscard]] std::span<const int> children() const { return {ranks.data(), count}; }
  };

  /// On a torus the first two run in opposite directions, so a one-way torus uses both networks.
  /// In a single row or column, all spines run along it.
  Comb(const Problem& problem, int index)
      : rectangle_(*problem.group),
        transposed_(rectangle_.width == 1 || (rectangle_.height > 1 && index % 2 == 1)) {
    const bool ring = wraps(*problem.group);
    const bool ascends = index == 0 || index == 3;
    const auto axis = [&](int size, int root) {
      const int least_on_ring = ascends ? 0 : 1 - size;
      return Axis{size, root, ring ? least_on_ring : -root};
    };
    spine_ = axis(rectangle_.width, rectangle_.x(problem.root));
    tooth_ = axis(rectangle_.height, rectangle_.y(problem.root));
    if (transposed_) std::swap(spine_, tooth_);
    // The neighbour whose link towards the root's column no other tree uses.
    feeder_ = spine_.most() > 0 ? 1 : -1;
    if (ring) feeder_ *= spine_.reach();
  }

  [[nodiscard]] int height() const {
    if (tooth_.size == 1) return spine_.reach();
    return std::max(spine_.reach(), distance(feeder_) + 1) + tooth_.reach();
  }

  [[nodiscard]] Node node(int rank) const {
    const Spot at = spot(rank);
    Node node{.depth = distance(at.along) + distance(at.out)};
    if (at.out == 0) {
      node.parent = rank_at({nearer(at.along), 0});
    } else if (at.along != 0) {
      node.parent = rank_at({at.along, nearer(at.out)});
    } else {
      node.parent = rank_at({feeder_, at.out});
      node.depth += distance(feeder_) + 1;
    }
    add_children(at, node);
    return node;
  }

 private:
  struct Spot {
    int along = 0;  ///< The spine.
    int out = 0;    ///< Along a tooth.
  };

  static int distance(int offset) { return std::max(offset, -offset); }
  static int nearer(int offset) { return offset > 0 ? offset - 1 : offset + 1; }

  [[nodiscard]] Spot spot(int rank) const {
    const int x = rectangle_.x(rank);
    const int y = rectangle_.y(rank);
    return {spine_.offset(transposed_ ? y : x), tooth_.offset(transposed_ ? x : y)};
  }
  [[nodiscard]] int rank_at(Spot at) const {
    const int along = spine_.place(at.along);
    const int out = tooth_.place(at.out);
    return transposed_ ? rectangle_.rank(out, along) : rectangle_.rank(along, out);
  }

  void add_children(Spot at, Node& node) const {
    const auto add = [&](int along, int out) { node.ranks[node.count++] = rank_at({along, out}); };
    if (at.out == 0 && at.along >= 0 && at.along < spine_.most()) add(at.along + 1, 0);
    if (at.out == 0 && at.along <= 0 && at.along > spine_.least) add(at.along - 1, 0);
    if (at.along == 0) return;
    if (at.out >= 0 && at.out < tooth_.most()) add(at.along, at.out + 1);
    if (at.out <= 0 && at.out > tooth_.least) add(at.along, at.out - 1);
    if (at.out != 0 && at.along == feeder_) add(0, at.out);
  }

  Rectangle rectangle_;
  bool transposed_;
  Axis spine_;
  Axis tooth_;
  int feeder_ = 1;
};

/// Neighbours feed each other in different trees, so a core that passed a chunk on in the very next
/// step would keep all in lockstep, with the links idle between chunks. With a step to spare, a
/// send can leave while the step before is still arriving.
inline constexpr std::size_t steps_per_hop = 2;

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  const int trees = parameters.radix;
  const Pieces chunks = chunks_of(cut(problem, whole(problem), trees)[0], parameters);
  const int height = std::max(Comb(problem, 0).height(), Comb(problem, 1).height());
  return {.steps = chunks.count() + to_size(height - 1) * steps_per_hop,
          .longest = chunks.length,
          .out_lanes = trees,
          .in_lanes = trees};
}

inline void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
                 Step& step) {
  const Pieces slices = cut(problem, whole(problem), parameters.radix);
  std::size_t next = never;
  for (int tree = 0; to_size(tree) < slices.count(); ++tree) {
    const Comb comb(problem, tree);
    const Comb::Node node = comb.node(rank);
    const Pieces chunks = chunks_of(slices[to_size(tree)], parameters);
    // The chunk that leaves the cores at some depth in this step; empty if there is none.
    const auto leaving = [&](int depth) {
      const std::size_t first = to_size(depth) * steps_per_hop;
      if (index + 1 < first + chunks.count()) next = std::min(next, std::max(first, index + 1));
      return (index >= first ? chunks[index - first] : Extent{}).output();
    };
    if (node.depth > 0) step.receive({node.parent, {tree, tree}}, leaving(node.depth - 1));
    for (const int child : node.children()) step.send({child, {tree, tree}}, leaving(node.depth));
  }
  step.idle_until(next);
}

inline void propose(const Problem& problem, const Room& /*room*/, Proposals& proposals) {
  proposals.add_radices({2, 4}, wraps(*problem.group) ? 4 : 2);
}

inline constexpr Algorithm algorithm{.name = "disjoint-trees",
                                     .shape = shape,
                                     .step = step,
                                     .propose = propose,
                                     .radix = {"trees", 2, 4},
                                     .pipelined = true};

}  // namespace tilecast::collectives::disjoint_trees
