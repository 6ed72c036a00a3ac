#include "collectives/patterns/two_way_ring.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/memory/memo.hpp"
#include "collectives/patterns/team_grid.hpp"

namespace tilecast::collectives {
namespace {

using mpb::Direction;
using mpb::Tile;

/// Numbers all routers of a grid. With an odd number of rows, the last two are woven together. If
/// the columns are odd too, one edge has a turn: 12 to 13 passes the router of 5.
///
///    0  1  2  3         0  1  2
///   11  8  7  4        14  4  3
///   10  9  6  5        13  5  6
///                      11 12  7
///                      10  9  8
class Tour {
 public:
  /// If the grid is `transposed`, its rows are the chip's columns.
  Tour(const mpb::Topology& grid, bool transposed)
      : rightwards_(transposed ? Direction::south : Direction::east),
        downwards_(transposed ? Direction::east : Direction::south),
        width_(grid.columns),
        height_(grid.rows),
        plain_rows_(height_ % 2 == 0 ? height_ : height_ - 2) {}

  [[nodiscard]] bool winds() const { return width_ > 1 && height_ > 1; }

  [[nodiscard]] int place(Tile tile) const {
    const auto [x, y] = tile;
    if (!winds()) return x + y;
    if (y < plain_rows_ && x == 0) return y == 0 ? 0 : routers() - y;
    if (y < plain_rows_) return y * (width_ - 1) + (y % 2 == 0 ? x : width_ - x);
    const int column = width_ - 1 - x;
    const int first = plain_rows_ * (width_ - 1) + 1 + 2 * column;
    const bool lower = y > plain_rows_;
    if (width_ % 2 == 1 && x == 1) return first + (lower ? 0 : 3);
    if (width_ % 2 == 1 && x == 0) return first - (lower ? 1 : 0);
    return first + (lower == (column % 2 == 0) ? 1 : 0);
  }

  /// An edge with a turn takes it at a router that the tour passes between the two.
  [[nodiscard]] RouteHints hints(Tile from, Tile to) const {
    const Direction along = to.x > from.x ? rightwards_ : opposite(rightwards_);
    const Direction across = to.y > from.y ? downwards_ : opposite(downwards_);
    if (from == to || !winds()) return {};
    if (from.x == to.x) return {.out = across, .back = opposite(across)};
    if (from.y == to.y) return {.out = along, .back = opposite(along)};
    const auto ahead = [&](Tile tile) { return wrap(place(tile) - place(from), routers()); };
    const bool leaves_weave = width_ % 2 == 1 && from == Tile{1, plain_rows_};
    if (leaves_weave || ahead({from.x, to.y}) < ahead(to)) {
      return {.out = across, .back = opposite(along)};
    }
    return {.out = along, .back = opposite(across)};
  }

 private:
  [[nodiscard]] int routers() const { return width_ * height_; }

  Direction rightwards_;
  Direction downwards_;
  int width_;
  int height_;
  int plain_rows_;
};

std::size_t kept_bytes(const Group& group) {
  return to_size(group.size) * (2 * sizeof(int) + sizeof(RouteHints)) + arena_overhead;
}

const TwoWayRing::Table& make_table(const Group& group, base::Arena& kept, base::Arena& working) {
  TeamGrid grid(group, working);
  // With three rows, the edge that leaves the weave would share the first row's link.
  const bool transposed = grid.topology.rows == 3;
  if (transposed) {
    std::swap(grid.topology.columns, grid.topology.rows);
    for (Tile& tile : grid.tiles) std::swap(tile.x, tile.y);
  }
  const Tour tour(grid.topology, transposed);
  const std::size_t size = to_size(group.size);
  TwoWayRing::Table& table = filled_array<TwoWayRing::Table>(kept, 1).front();
  table = {tour.winds() ? 2 : 1, filled_array(kept, size, 0), filled_array(kept, size, 0),
           filled_array<RouteHints>(kept, size)};
  const auto tile_of = [&](int rank) { return grid.tiles[to_size(rank)]; };
  std::iota(table.ranks.begin(), table.ranks.end(), 0);
  std::ranges::sort(table.ranks, {},
                    [&](int rank) { return std::pair(tour.place(tile_of(rank)), rank); });
  for (std::size_t place = 0; place < size; ++place) {
    const int rank = table.ranks[place];
    table.places[to_size(rank)] = static_cast<int>(place);
    table.edges[place] = tour.hints(tile_of(rank), tile_of(table.ranks[(place + 1) % size]));
  }
  return table;
}

const TwoWayRing::Table& table_for(const Group& group) {
  const base::Memo::Key key = {group.digest, 0};  // A forest's key never ends in zero.
  if (const auto* known = group.memo->find<TwoWayRing::Table>(key)) return *known;
  const auto make = [&](base::Arena& kept, base::Arena& working) -> const TwoWayRing::Table& {
    return make_table(group, kept, working);
  };
  return group.memo->add<TwoWayRing::Table>(key, kept_bytes(group), TeamGrid::most_bytes(group),
                                            make);
}

}  // namespace

TwoWayRing::TwoWayRing(const Group& group) : table_(table_for(group)) {}

std::size_t TwoWayRing::most_bytes(const Group& group) {
  return kept_bytes(group) + TeamGrid::most_bytes(group);
}

}  // namespace tilecast::collectives
