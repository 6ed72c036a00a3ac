// A ring through any team that crosses no link twice, in either direction. So two slices can go
// round it in opposite directions. It winds through the team's rows as `Snake` does, and passes
// the routers that have no core of the team.
#pragma once

#include <cstddef>
#include <span>

#include "collectives/patterns/rings.hpp"

namespace tilecast::collectives {

/// It serves `bucket.hpp`, and is valid until the group's memo gets another table.
class TwoWayRing {
 public:
  struct Table {
    int slices = 1;  ///< In a single row or column, the way back takes the other direction's links.
    std::span<int> ranks;         ///< By place.
    std::span<int> places;        ///< By rank.
    std::span<RouteHints> edges;  ///< From each place to the next.
  };

  explicit TwoWayRing(const Group& group);
  /// What it needs of the group's memo.
  static std::size_t most_bytes(const Group& group);

  [[nodiscard]] int slices() const { return table_.slices; }
  [[nodiscard]] RingPosition lengths(int /*slice*/) const { return {size(), 1}; }
  [[nodiscard]] RingPosition position(int slice, int rank) const {
    return {mirrored(slice, table_.places[to_size(rank)]), 0};
  }
  [[nodiscard]] int rank(int slice, RingPosition position) const {
    return table_.ranks[to_size(mirrored(slice, position.inner))];
  }
  /// `to` follows `from`.
  [[nodiscard]] RouteHints hints(int slice, RingPosition from, RingPosition to) const {
    if (slice == 0) return table_.edges[to_size(from.inner)];
    const RouteHints edge = table_.edges[to_size(mirrored(slice, to.inner))];
    return {.out = edge.back, .back = edge.out};
  }

 private:
  [[nodiscard]] int size() const { return static_cast<int>(table_.ranks.size()); }
  [[nodiscard]] int mirrored(int slice, int place) const {
    return slice == 0 ? place : size() - 1 - place;
  }

  const Table& table_;
};

}  // namespace tilecast::collectives
