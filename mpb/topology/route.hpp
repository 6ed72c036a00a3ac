// Tiles, the directions of links, and a route as the sequence of links between two tiles.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace tilecast::mpb {

/// A router's coordinates. In shared memory, x numbers the last-level caches and y the NUMA nodes.
struct Tile {
  int x = 0;
  int y = 0;

  friend bool operator==(Tile, Tile) = default;
};

/// A rectangle of routers, with both corners. If `first` lies beyond `last` it wraps at the edge.
struct TileRange {
  Tile first;
  Tile last;

  [[nodiscard]] constexpr bool contains(Tile tile) const {
    const auto between = [](int at, int from, int to) {
      return from <= to ? at >= from && at <= to : at >= from || at <= to;
    };
    return between(tile.x, first.x, last.x) && between(tile.y, first.y, last.y);
  }

  /// For a range that does not wrap.
  constexpr void extend_to(Tile tile) {
    first = {std::min(first.x, tile.x), std::min(first.y, tile.y)};
    last = {std::max(last.x, tile.x), std::max(last.y, tile.y)};
  }
};

/// The direction of a link. East is towards greater x, and south towards greater y. As a route
/// hint, it names the link by which a transfer should leave its router; `any` is no hint.
enum class Direction : std::uint8_t { any, east, west, south, north };

inline constexpr std::array<Direction, 4> directions = {Direction::east, Direction::west,
                                                        Direction::south, Direction::north};

/// The index in `directions`. A DMA port serves the links whose index it has, modulo the ports.
constexpr std::size_t index_of(Direction link) { return static_cast<std::size_t>(link) - 1; }
constexpr bool is_vertical(Direction link) { return link >= Direction::south; }
/// True for east and south.
constexpr bool is_forward(Direction link) { return index_of(link) % 2 == 0; }
constexpr Direction opposite(Direction link) {
  return link == Direction::any ? link : static_cast<Direction>((index_of(link) ^ 1U) + 1);
}

/// Consecutive links in one direction.
struct Segment {
  Tile from;
  Direction direction = Direction::east;
  int hops = 0;
};

/// Iterating gives the segments in order, each of one hop or more. Do not assume how many.
class Route {
 public:
  Route() = default;
  /// Drops a segment that has no hops.
  constexpr Route(const Segment& first, const Segment& second)
      : segments_{first.hops > 0 ? first : second, second},
        count_((first.hops > 0 ? 1 : 0) + (second.hops > 0 ? 1 : 0)),
        hops_(first.hops + second.hops) {}
  /// A route that goes round dead links. It points into `detour`, which is not empty.
  constexpr explicit Route(std::span<const Segment> detour)
      : detour_(detour.data()), count_(static_cast<int>(detour.size())) {
    for (const Segment& segment : detour) hops_ += segment.hops;
  }

  [[nodiscard]] constexpr const Segment* begin() const {
    return detour_ != nullptr ? detour_ : segments_.data();
  }
  [[nodiscard]] constexpr const Segment* end() const { return begin() + count_; }
  [[nodiscard]] constexpr int size() const { return count_; }
  [[nodiscard]] constexpr int hops() const { return hops_; }

  /// Within one tile these have no hops, but still a direction, which selects a DMA port.
  [[nodiscard]] constexpr const Segment& front() const { return *begin(); }
  [[nodiscard]] constexpr const Segment& back() const { return count_ > 0 ? end()[-1] : front(); }

 private:
  std::array<Segment, 2> segments_ = {};
  const Segment* detour_ = nullptr;
  int count_ = 0;
  int hops_ = 0;
};

struct RoundTrip {
  Route there;
  Route back;
};

}  // namespace tilecast::mpb
