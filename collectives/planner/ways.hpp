// The links that data crosses between two tiles: one straight leg in each dimension.
#pragma once

#include <cstddef>

#include "mpb/port/chip.hpp"
#include "mpb/port/move.hpp"

namespace tilecast::collectives {

struct Leg {
  bool vertical = false;
  bool ascends = true;
  int start = 0;  ///< A column, or a row if the leg is vertical.
  int hops = 0;

  /// East 0, west 1, south 2, north 3. A DMA port serves this link modulo the count of ports.
  [[nodiscard]] std::size_t link() const { return (vertical ? 2U : 0U) + (ascends ? 0U : 1U); }

  /// Where its `n`th link begins, in a dimension of `size` routers.
  [[nodiscard]] int router(int n, int size) const {
    return (start + (ascends ? n : size - n)) % size;
  }
  [[nodiscard]] bool leaves(int router, int size) const {
    const int ahead = ascends ? router - start : start - router;
    return (ahead < 0 ? ahead + size : ahead) < hops;
  }
};

/// The first leg has no hops only if the second has none.
struct Way {
  Leg first;
  Leg second;

  [[nodiscard]] int hops() const { return first.hops + second.hops; }
  [[nodiscard]] const Leg& last() const { return second.hops > 0 ? second : first; }
};

namespace ways {

inline Leg leg(const mpb::Chip& chip, mpb::Tile from, mpb::Tile to, bool vertical, bool ascends) {
  const int start = vertical ? from.y : from.x;
  const int end = vertical ? to.y : to.x;
  const int ahead = ascends ? end - start : start - end;
  const int size = vertical ? chip.topology.rows : chip.topology.columns;
  return {vertical, ascends, start, ahead < 0 ? ahead + size : ahead};
}

inline Way joined(Leg first, Leg second) {
  return first.hops > 0 ? Way{first, second} : Way{second, first};
}

/// One network goes east and then south, and the other north and then west.
inline Way on_one_way_torus(const mpb::Chip& chip, mpb::Tile from, mpb::Tile to,
                            mpb::Direction wish) {
  const Way up = joined(leg(chip, from, to, false, true), leg(chip, from, to, true, true));
  const Way down = joined(leg(chip, from, to, true, false), leg(chip, from, to, false, false));
  if (wish == mpb::Direction::any) return up.hops() <= down.hops() ? up : down;
  return wish == mpb::Direction::east || wish == mpb::Direction::south ? up : down;
}

/// Along the row first, unless the wish is for the column.
inline Way on_grid(const mpb::Chip& chip, mpb::Tile from, mpb::Tile to, mpb::Direction wish) {
  const auto along = [&](bool vertical, mpb::Direction up, mpb::Direction down) {
    bool ascends = vertical ? from.y <= to.y : from.x <= to.x;
    if (chip.topology.kind == mpb::Topology::Kind::torus) {
      const int ahead = leg(chip, from, to, vertical, true).hops;
      ascends =
          wish == up ||
          (wish != down && 2 * ahead <= (vertical ? chip.topology.rows : chip.topology.columns));
    }
    return leg(chip, from, to, vertical, ascends);
  };
  const Leg row = along(false, mpb::Direction::east, mpb::Direction::west);
  const Leg column = along(true, mpb::Direction::south, mpb::Direction::north);
  const bool column_first =
      wish == (column.ascends ? mpb::Direction::south : mpb::Direction::north);
  return column_first ? joined(column, row) : joined(row, column);
}

}  // namespace ways

/// In shared memory, another cache is one hop away and another NUMA node two.
inline Way way_between(const mpb::Chip& chip, mpb::Tile from, mpb::Tile to,
                       mpb::Direction wish = mpb::Direction::any) {
  if (chip.topology.kind == mpb::Topology::Kind::shared_memory) {
    return {{.hops = from != to ? 1 : 0}, {.vertical = true, .hops = from.y != to.y ? 1 : 0}};
  }
  if (!chip.topology.follows_hints) wish = mpb::Direction::any;
  if (chip.topology.kind == mpb::Topology::Kind::one_way_torus) {
    return ways::on_one_way_torus(chip, from, to, wish);
  }
  return ways::on_grid(chip, from, to, wish);
}

}  // namespace tilecast::collectives
