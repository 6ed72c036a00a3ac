// The shape of a chip's network: its routers, its links, and the route from one router to another.
// The planner, the algorithms and the emulator all take their routes from here.
#pragma once

#include <cstddef>
#include <cstdint>

#include "mpb/topology/detours.hpp"
#include "mpb/topology/route.hpp"

namespace tilecast::mpb {

struct Topology {
  /// A one-way torus has two networks. One goes east and then south, the other north and then west.
  enum class Kind : std::uint8_t { shared_memory, mesh, torus, one_way_torus };

  Kind kind = Kind::shared_memory;
  int columns = 1;
  int rows = 1;
  bool follows_hints = false;  ///< Without this, route hints are ignored.
  /// On a one-way torus, the hint of a transfer that has none. `any` takes the shorter route.
  Direction default_hint = Direction::any;
  Detours detours = {};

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
  /// that dimension's direction. On a one-way torus it selects the network. A
  /// route that would cross a dead link gives way to a detour.
  ///
  /// In shared memory, another cache is one hop away and another NUMA node two.
  [[nodiscard]] constexpr Route route(Tile from, Tile to, Direction hint = Direction::any) const {
    if (!has_links()) {
      return {{from, Direction::east, from != to ? 1 : 0},
              {from, Direction::south, from.y != to.y ? 1 : 0}};
    }
    if (!follows_hints) hint = Direction::any;
    if (kind == Kind::one_way_torus) {
      if (hint == Direction::any) hint = default_hint;
      if (hint != Direction::any) return one_way_route(from, to, is_forward(hint));
      const Route forward = one_way_route(from, to, true);
      const Route backward = one_way_route(from, to, false);
      return forward.hops() <= backward.hops() ? forward : backward;
    }
    if (detours.dead_links.empty()) return two_way_route(from, to, hint);
    return two_way_route_among_dead_links(from, to, hint);
  }

  /// The routes of a request and of its reply. On a one-way torus both use the same network.
  [[nodiscard]] constexpr RoundTrip round_trip(Tile from, Tile to,
                                               Direction hint = Direction::any) const {
    if (kind != Kind::one_way_torus)
      return {route(from, to, hint), route(to, from, opposite(hint))};
    const Route there = route(from, to, hint);
    return {there, one_way_route(to, from, is_forward(there.front().direction))};
  }

  /// The tile at which a route ends.
  [[nodiscard]] constexpr Tile end_of(const Route& route) const {
    return neighbour(route.back().from, route.back().direction, route.back().hops);
  }

  /// The network that a link belongs to. Only a one-way torus has a second.
  [[nodiscard]] constexpr int network_of(Direction link) const {
    return kind == Kind::one_way_torus && !is_forward(link) ? 1 : 0;
  }

  /// Numbers the ordered pairs of routers of each network.
  [[nodiscard]] constexpr std::uint32_t pair(int network, Tile from, Tile to) const {
    const std::size_t source = static_cast<std::size_t>(network) * routers() + router(from);
    return static_cast<std::uint32_t>(source * routers() + router(to));
  }

  [[nodiscard, gnu::noinline]] constexpr bool crosses_dead_link(const Route& route) const {
    for (const auto& [from, direction, hops] : route) {
      for (const Segment& dead : detours.dead_links) {
        const bool in_line = is_vertical(direction) ? dead.from.x == from.x : dead.from.y == from.y;
        if (dead.direction == direction && in_line && distance(from, dead.from, direction) < hops) {
          return true;
        }
      }
    }
    return false;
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

  [[nodiscard]] constexpr Route two_way_route(Tile from, Tile to, Direction hint) const {
    const Segment row = shorter(from, to, Direction::east, hint);
    const Segment column = shorter(from, to, Direction::south, hint);
    if (hint == column.direction) return {column, {{from.x, to.y}, row.direction, row.hops}};
    return {row, {{to.x, from.y}, column.direction, column.hops}};
  }

  [[nodiscard, gnu::noinline]] constexpr Route two_way_route_among_dead_links(
      Tile from, Tile to, Direction hint) const {
    const Route hinted = two_way_route(from, to, hint);
    if (!crosses_dead_link(hinted)) return hinted;
    return or_detour(two_way_route(from, to, Direction::any), pair(0, from, to));
  }

  [[nodiscard]] constexpr Route one_way_route(Tile from, Tile to, bool forward) const {
    using enum Direction;
    Route route = forward ? Route{segment(from, to, east), segment({to.x, from.y}, to, south)}
                          : Route{segment(from, to, north), segment({from.x, to.y}, to, west)};
    if (!detours.dead_links.empty()) route = or_detour(route, pair(forward ? 0 : 1, from, to));
    return route;
  }

  [[nodiscard, gnu::noinline]] constexpr Route or_detour(Route usual, std::uint32_t pair) const {
    const Detours::Entry* const entry = detours.find(pair);
    return entry == nullptr ? usual : Route(detours.segments.subspan(entry->first, entry->count));
  }
};

}  // namespace tilecast::mpb
