// What the portable core knows of the chip it runs on. It is the same on every core, so that
// every core plans alike.
#pragma once

#include <cstdint>
#include <span>

#include "mpb/port/costs.hpp"

namespace tilecast::mpb {

/// The longest line that a chip may have.
inline constexpr std::uint32_t max_line_bytes = 64;

enum class Topology : std::uint8_t { shared_memory, mesh, torus, one_way_torus };

/// A router's coordinates. In shared memory, x numbers the last-level caches and y the NUMA nodes.
struct Tile {
  int x = 0;
  int y = 0;

  friend bool operator==(Tile, Tile) = default;
};

struct Chip {
  int cores = 1;
  std::uint32_t mpb_bytes = 8192;  ///< For each core; a whole number of lines.
  std::uint32_t line_bytes = 32;   ///< 32 or 64.

  Topology topology = Topology::shared_memory;
  int columns = 1;
  int rows = 1;
  std::span<const Tile> tiles;  ///< By core. It outlives the job.
  /// Where private memory is reached, each core using the nearest. Empty if it is on the tile.
  std::span<const Tile> controllers = {};

  int dma_ports = 0;           ///< Transfers that run at once; 0 if a core copies each line itself.
  bool posted_writes = false;  ///< A remote write costs less than a remote read, so senders push.
  int processors = 1;

  Costs costs;

  /// True if the cores take turns on the processors.
  [[nodiscard]] constexpr bool crowded() const { return processors < cores; }
};

}  // namespace tilecast::mpb
