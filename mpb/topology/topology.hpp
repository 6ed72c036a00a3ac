// The shape of a chip's network: its routers, its links, and the route from one router to another.
// The planner, the algorithms and the emulator all take their routes from here.
#pragma once

#include <cstddef>
#include <cstdint>

#include "mpb/topology/route.hpp"

namespace tilecast::mpb {

struct Topology {
  /// A one-way torus has two networks. One goes east and then south, the other north and then west.
  enum class Kind : std::uint8_t { shared_memory, mesh, torus, one_way_torus };

  Kind kind = Kind::shared_memory;
  int columns = 1;
  int rows = 1;
  bool follows_hints = false;  ///< Without this, route hints are ignored.

  [[nodiscard]] constexpr bool has_links() const { return kind != Kind::shared_memory; }
  /// True if links join the opposite edges of the chip.
  [[nodiscard]] constexpr bool wraps() const { return has_links() && kind != Kind::mesh; }

  /// Routers are numbered row by row.
  [[nodiscard]] constexpr std::size_t router(Tile tile) const {
    const int number = tile.y * columns + tile.x;
    return static_cast<std::size_t>(number);
  }
  [[nodiscard]] constexpr std::size_t routers() const { return router({0, rows}); }

  /// Links are numbered by direction, then by the router that they leave. A mesh leaves unused the
  /// numbers of those that would cross its edges.
  [[nodiscard]] constexpr std::size_t link(Tile from, Direction direction) const {
    return index_of(direction) * routers() + router(from);
  }
  [[nodiscard]] constexpr std::size_t link_numbers() const { return directions.size() * routers(); }

  /// The routers in a row for east and west, and in a column for south and north.
  [[nodiscard]] constexpr int length(Direction direction) const {
    return is_vertical(direction) ? rows : columns;
  }

  /// The tile that is `hops` away, wrapping at the edge. `hops` is at most `length(direction)`.
  [[nodiscard]] constexpr Tile neighbour(Tile tile, Direction direction, int hops = 1) const {
    int& at = is_vertical(direction) ? tile.y : tile.x;
    at = (at + (is_forward(direction) ? hops : length(direction) - hops)) % length(direction);
    return tile;
  }

  /// Calls `visit` with the number of each link of a segment, in order.
  template <class Visit>
  constexpr void for_each_link(const Segment& segment, const Visit& visit) const {
    // The emulator does this for every packet, so it steps through the numbers without dividing.
    const auto [from, direction, hops] = segment;
    const bool vertical = is_vertical(direction);
    const std::size_t stride = vertical ? router({0, 1}) : 1;
    const std::size_t span = vertical ? routers() : router({0, 1});
    const std::size_t step = is_forward(direction) ? stride : span - stride;
    std::size_t offset = router(vertical ? Tile{0, from.y} : Tile{from.x, 0});
    const std::size_t first = link(from, direction) - offset;
    for (int left = hops; left > 0; --left) {
      visit(first + offset);
      offset += offset + step < span ? step : step - span;
    }
  }

  /// The hops in one direction to the column or row of `to`, wrapping at the edge.
  [[nodiscard]] constexpr int distance(Tile from, Tile to, Direction direction) const {
    const int offset = is_vertical(direction) ? to.y - from.y : to.x - from.x;
    const int ahead = is_forward(direction) ? offset : -offset;
    return ahead < 0 ? ahead + length(direction) : ahead;
  }

  /// The dimension-ordered route: along the row first, and on a torus in the shorter direction,
  /// with ties going east and south. A hint puts its dimension first, and on a torus it also sets
  /// that dimension's direction. On a one-way torus it selects the network.
  ///
  /// In shared memory, another cache is one hop away and another NUMA node two.
  [[nodiscard]] constexpr Route route(Tile from, Tile to, Direction hint = Direction::any) const {
    if (!has_links()) {
      return {{from, Direction::east, from != to ? 1 : 0},
              {from, Direction::south, from.y != to.y ? 1 : 0}};
    }
    if (!follows_hints) hint = Direction::any;
    if (kind == Kind::one_way_torus) {
      if (hint != Direction::any) return one_way_route(from, to, is_forward(hint));
      const Route forward = one_way_route(from, to, true);
      const Route backward = one_way_route(from, to, false);
      return forward.hops() <= backward.hops() ? forward : backward;
    }
    const Segment row = shorter(from, to, Direction::east, hint);
    const Segment column = shorter(from, to, Direction::south, hint);
    if (hint == column.direction) return {column, {{from.x, to.y}, row.direction, row.hops}};
    return {row, {{to.x, from.y}, column.direction, column.hops}};
  }

  /// The routes of a request and of its reply. On a one-way torus both use the same network.
  [[nodiscard]] constexpr RoundTrip round_trip(Tile from, Tile to,
                                               Direction hint = Direction::any) const {
    const Route there = route(from, to, hint);
    if (kind != Kind::one_way_torus) return {there, route(to, from, opposite(hint))};
    return {there, one_way_route(to, from, is_forward(there.front().direction))};
  }

 private:
  [[nodiscard]] constexpr Segment segment(Tile from, Tile to, Direction direction) const {
    return {from, direction, distance(from, to, direction)};
  }

  /// The segment from `from` that covers the dimension of `forward`.
  [[nodiscard]] constexpr Segment shorter(Tile from, Tile to, Direction forward,
                                          Direction hint) const {
    const Direction backward = opposite(forward);
    if (kind == Kind::mesh) {
      const int offset = is_vertical(forward) ? to.y - from.y : to.x - from.x;
      return offset >= 0 ? Segment{from, forward, offset} : Segment{from, backward, -offset};
    }
    const Segment ahead = segment(from, to, forward);
    if (hint == forward || (hint != backward && 2 * ahead.hops <= length(forward))) return ahead;
    return segment(from, to, backward);
  }

  [[nodiscard]] constexpr Route one_way_route(Tile from, Tile to, bool forward) const {
    using enum Direction;
    if (forward) return {segment(from, to, east), segment({to.x, from.y}, to, south)};
    return {segment(from, to, north), segment({from.x, to.y}, to, west)};
  }
};

}  // namespace tilecast::mpb
