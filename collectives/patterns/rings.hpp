// The rings on which the bucket algorithms pass their data round. Each slice of the data has rings
// of its own: inner ones along one dimension, and outer ones along the other.
#pragma once

#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/rank_geometry.hpp"

namespace tilecast::collectives {

/// A core's position on a slice's inner ring and on its outer ring.
struct RingPosition {
  int inner = 0;
  int outer = 0;
};

/// A single ring through all cores, along the mesh. Its outer rings have one core each.
class OneRing {
 public:
  explicit OneRing(const Group& group) : snake_(group), size_(group.size) {}

  [[nodiscard]] static int slices() { return 1; }
  [[nodiscard]] RingPosition lengths(int /*slice*/) const { return {size_, 1}; }
  [[nodiscard]] RingPosition position(int /*slice*/, int rank) const {
    return {snake_.place(rank), 0};
  }
  [[nodiscard]] int rank(int /*slice*/, RingPosition position) const {
    return snake_.rank(position.inner);
  }
  [[nodiscard]] static RouteHints hints(int /*slice*/, RingPosition /*from*/, RingPosition /*to*/) {
    return {};
  }

 private:
  Snake snake_;
  int size_;
};

/// A slice for each dimension and direction of a torus, so that no two slices share a link. On a
/// mesh a ring closes over the links of the other direction, so each dimension has one slice.
class CrossedRings {
 public:
  explicit CrossedRings(const Group& group)
      : rectangle_(group), dimensions_(rectangle_.dimensions()), wraps_(wraps(group)) {}

  [[nodiscard]] int slices() const { return dimensions_ * (wraps_ ? 2 : 1); }
  [[nodiscard]] RingPosition lengths(int slice) const {
    return transposed(slice, {rectangle_.width, rectangle_.height});
  }
  [[nodiscard]] RingPosition position(int slice, int rank) const {
    return transposed(slice, mirrored(slice, {rectangle_.x(rank), rectangle_.y(rank)}));
  }
  [[nodiscard]] int rank(int slice, RingPosition position) const {
    const auto [x, y] = mirrored(slice, transposed(slice, position));
    return rectangle_.rank(x, y);
  }

  /// Along the inner ring first. On a torus it keeps the slice's direction, however far that is.
  [[nodiscard]] RouteHints hints(int slice, RingPosition from, RingPosition to) const {
    const auto link = [&](bool inner, int sense) {
      const int ahead = inner ? to.inner - from.inner : to.outer - from.outer;
      const int round = is_backward(slice) ? -1 : 1;
      const auto forward =
          inner == is_vertical(slice) ? mpb::Direction::south : mpb::Direction::east;
      return sense * (wraps_ ? round : ahead) > 0 ? forward : opposite(forward);
    };
    return {.out = link(from.inner != to.inner, 1), .back = link(from.outer == to.outer, -1)};
  }

 private:
  [[nodiscard]] bool is_vertical(int slice) const {
    return dimensions_ == 2 ? slice % 2 == 1 : rectangle_.width == 1;
  }
  [[nodiscard]] bool is_backward(int slice) const { return slice >= dimensions_; }

  // Both are their own inverses.
  [[nodiscard]] RingPosition transposed(int slice, RingPosition position) const {
    return is_vertical(slice) ? RingPosition{position.outer, position.inner} : position;
  }
  [[nodiscard]] RingPosition mirrored(int slice, RingPosition xy) const {
    if (!is_backward(slice)) return xy;
    return {rectangle_.width - 1 - xy.inner, rectangle_.height - 1 - xy.outer};
  }

  Rectangle rectangle_;
  int dimensions_;
  bool wraps_;
};

}  // namespace tilecast::collectives
