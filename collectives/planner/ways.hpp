// The links that data crosses between two tiles: along the sender's row, then along the
// receiver's column.
#pragma once

#include <algorithm>

#include "mpb/chip.hpp"
#include "mpb/move.hpp"

namespace tilecast::collectives {

/// A straight run of links in one dimension.
struct Leg {
  int start = 0;
  int hops = 0;
  bool ascends = true;

  /// Where its `n`th link begins, in a dimension of `size` routers.
  [[nodiscard]] int router(int n, int size) const {
    return (start + (ascends ? n : size - n)) % size;
  }
  /// True if it uses the link that leaves `router` in the given direction.
  [[nodiscard]] bool crosses(int router, bool ascending, int size) const {
    const int ahead = ascends ? router - start : start - router;
    return ascending == ascends && (ahead < 0 ? ahead + size : ahead) < hops;
  }
};

struct Way {
  Leg along_row;
  Leg along_column;

  [[nodiscard]] int hops() const { return along_row.hops + along_column.hops; }
};

namespace ways {

inline Leg round(int from, int to, int size, bool ascends) {
  const int ahead = ascends ? to - from : from - to;
  return {from, ahead < 0 ? ahead + size : ahead, ascends};
}

inline Leg straight(int from, int to) { return round(from, to, 0, from <= to); }

inline Leg either_way(int from, int to, int size, bool wishes_up, bool wishes_down) {
  const Leg up = round(from, to, size, true);
  const bool ascends = wishes_up || (!wishes_down && 2 * up.hops <= size);
  return ascends ? up : round(from, to, size, false);
}

}  // namespace ways

/// In shared memory, another cache is one hop away and another NUMA node two.
inline Way way_between(const mpb::Chip& chip, mpb::Tile from, mpb::Tile to,
                       mpb::Link wish = mpb::Link::any) {
  using mpb::Link;
  switch (chip.topology) {
    case mpb::Topology::shared_memory:
      return {{.hops = from != to ? 1 : 0}, {.hops = from.y != to.y ? 1 : 0}};
    case mpb::Topology::mesh:
      return {ways::straight(from.x, to.x), ways::straight(from.y, to.y)};
    case mpb::Topology::torus:
      return {ways::either_way(from.x, to.x, chip.columns, wish == Link::east, wish == Link::west),
              ways::either_way(from.y, to.y, chip.rows, wish == Link::south, wish == Link::north)};
    case mpb::Topology::one_way_torus:
      break;
  }
  const auto on_network = [&](bool ascends) {
    return Way{ways::round(from.x, to.x, chip.columns, ascends),
               ways::round(from.y, to.y, chip.rows, ascends)};
  };
  const Way up = on_network(true);
  const Way down = on_network(false);
  if (wish == Link::any) return up.hops() <= down.hops() ? up : down;
  return wish == Link::east || wish == Link::south ? up : down;
}

}  // namespace tilecast::collectives
