// Where a team's ranks sit on the mesh, and a ring through them whose edges are short.
#pragma once

#include <algorithm>

#include "collectives/schedule/problem.hpp"
#include "mpb/topology/topology.hpp"

namespace tilecast::collectives {

/// The ranks as a rectangle in which the cores of a tile sit side by side.
struct Rectangle {
  int width = 1;
  int height = 1;

  explicit Rectangle(const Group& group)
      : width(group.grid.columns * group.grid.per_tile), height(group.grid.rows) {}

  [[nodiscard]] int x(int rank) const { return rank % width; }
  [[nodiscard]] int y(int rank) const { return rank / width; }
  [[nodiscard]] int rank(int x, int y) const { return y * width + x; }
  [[nodiscard]] int dimensions() const { return width > 1 && height > 1 ? 2 : 1; }
};

inline bool wraps(const Group& group) { return group.chip->topology.wraps(); }

/// True if the ranks fill a rectangle of tiles in order, one to a tile, and the chip has all its
/// links. A single row or column does not count.
inline bool is_whole_rectangle(const Group& group) {
  return group.grid.rows > 1 && group.grid.columns > 1 && group.grid.per_tile == 1 &&
         group.chip->topology.detours.dead_links.empty();
}

/// The route hints for an edge between two ranks, in both directions, and the edge's length.
struct RouteHints {
  int hops = 0;
  mpb::Direction out = mpb::Direction::any;   ///< The first link of its route.
  mpb::Direction back = mpb::Direction::any;  ///< The first link of that route, reversed.
};

/// For the shortest route. A one-way torus counts as a torus, because its two networks together
/// have all four directions. In shared memory, the length is the distance in ranks.
inline RouteHints hints(const Group& group, int from, int to) {
  mpb::Topology topology = group.chip->topology;
  if (!topology.has_links()) return {.hops = std::max(to - from, from - to)};
  topology.detours = {};  // Edges keep their shape, and the network takes them round dead links.
  if (topology.wraps()) topology.kind = mpb::Topology::Kind::torus;
  const mpb::Route route = topology.route(group.tile(from), group.tile(to));
  if (route.hops() == 0) return {};
  return {route.hops(), route.front().direction, opposite(route.back().direction)};
}

/// A ring that winds through the rows, leaving out the first column, and returns up that column.
/// With an even number of rows every edge is one hop; with an odd number, all but one.
///
///    0  1  2  3
///   15  6  5  4
///   14  7  8  9
///   13 12 11 10
class Snake {
 public:
  explicit Snake(const Group& group)
      : grid_(group.grid),
        // A one-way torus has no short route back along a row.
        winds_(grid_.rows > 1 && grid_.columns > 1 &&
               group.chip->topology.kind != mpb::Topology::Kind::one_way_torus) {}

  [[nodiscard]] int place(int rank) const {
    if (!winds_) return rank;
    const int tile = rank / grid_.per_tile;
    return place_of_tile(tile % grid_.columns, tile / grid_.columns) * grid_.per_tile +
           rank % grid_.per_tile;
  }

  [[nodiscard]] int rank(int place) const {
    if (!winds_) return place;
    return tile_at(place / grid_.per_tile) * grid_.per_tile + place % grid_.per_tile;
  }

 private:
  [[nodiscard]] int tiles() const { return grid_.columns * grid_.rows; }

  [[nodiscard]] int place_of_tile(int x, int y) const {
    if (x == 0) return y == 0 ? 0 : tiles() - y;
    return y * (grid_.columns - 1) + (y % 2 == 0 ? x : grid_.columns - x);
  }

  [[nodiscard]] int tile_at(int place) const {
    if (place == 0) return 0;
    if (place > tiles() - grid_.rows) return (tiles() - place) * grid_.columns;
    const int y = (place - 1) / (grid_.columns - 1);
    const int along = place - y * (grid_.columns - 1);
    return y * grid_.columns + (y % 2 == 0 ? along : grid_.columns - along);
  }

  rma::RankGrid grid_;
  bool winds_;
};

}  // namespace tilecast::collectives
