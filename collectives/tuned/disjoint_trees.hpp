// A broadcast down several spanning trees that share no link, each with a slice of the vector.
// A tree is a comb: its spine runs along the root's row, and its teeth along the other columns. The
// root's own column belongs to the transposed comb, so its cores are fed from the side instead.
// A mesh has room for these two, which is all that a corner's links allow; a torus for four.
// About columns + rows + n / (trees * chunk) steps, in which a link carries one chunk at most.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "collectives/algorithms/algorithm.hpp"
#include "collectives/algorithms/blocks.hpp"
#include "collectives/algorithms/layout.hpp"
#include "collectives/algorithms/systolic.hpp"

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
  static int most_children() { return 3; }

  /// A broadcast has no use for `Node::birth`.
  [[nodiscard]] systolic::Node node(int rank) const {
    const Spot at = spot(rank);
    const int count = children(at).count;
    const int depth = distance(at.along) + distance(at.out);
    if (depth == 0) return {.children = count};
    if (at.out == 0) return {depth, rank_at({nearer(at.along), 0}), 0, count};
    if (at.along != 0) return {depth, rank_at({at.along, nearer(at.out)}), 0, count};
    return {depth + distance(feeder_) + 1, rank_at({feeder_, at.out}), 0, count};
  }

  [[nodiscard]] int child(int rank, int birth) const {
    return rank_at(children(spot(rank)).spots[to_size(birth)]);
  }

 private:
  struct Spot {
    int along = 0;  ///< The spine.
    int out = 0;    ///< Along a tooth.
  };
  struct Children {
    std::array<Spot, 3> spots = {};
    int count = 0;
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

  [[nodiscard]] Children children(Spot at) const {
    Children found;
    const auto add = [&](int along, int out) {
      found.spots[to_size(found.count++)] = {along, out};
    };
    if (at.out == 0 && at.along >= 0 && at.along < spine_.most()) add(at.along + 1, 0);
    if (at.out == 0 && at.along <= 0 && at.along > spine_.least) add(at.along - 1, 0);
    if (at.along == 0) return found;
    if (at.out >= 0 && at.out < tooth_.most()) add(at.along, at.out + 1);
    if (at.out <= 0 && at.out > tooth_.least) add(at.along, at.out - 1);
    if (at.out != 0 && at.along == feeder_) add(0, at.out);
    return found;
  }

  Rectangle rectangle_;
  bool transposed_;
  Axis spine_;
  Axis tooth_;
  int feeder_ = 1;
};

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  const int trees = parameters.radix;
  const Pieces chunks = chunks_of(cut(problem, whole(problem), trees)[0], parameters);
  const int height = std::max(Comb(problem, 0).height(), Comb(problem, 1).height());
  return {.steps = chunks.count() + to_size(height) - 1,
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
    systolic::Pipeline pipeline(comb, chunks_of(slices[to_size(tree)], parameters), rank, index,
                                step);
    pipeline.spread(0, {tree, tree});
    next = std::min(next, pipeline.next());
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
