// The shape of a chip's network: its routers, its links, and the route from one router to another.
#pragma once

#include <cstdint>

namespace tilecast::mpb {

/// A router's coordinates. In shared memory, x numbers the last-level caches and y the NUMA nodes.
struct Tile {
  int x = 0;
  int y = 0;

  friend bool operator==(Tile, Tile) = default;
};

/// The link by which a transfer leaves its router. East is towards greater x, south greater y.
/// It is a wish: a chip that has only one route takes that one.
enum class Direction : std::uint8_t { any, east, west, south, north };

struct Topology {
  enum class Kind : std::uint8_t { shared_memory, mesh, torus, one_way_torus };

  Kind kind = Kind::shared_memory;
  int columns = 1;
  int rows = 1;
  bool follows_hints = false;  ///< A transfer may choose the direction of its first link.
};

}  // namespace tilecast::mpb
