// What the portable core knows of the chip it runs on. It is the same on every core, so that
// every core plans alike.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "mpb/port/capabilities.hpp"
#include "mpb/port/costs.hpp"
#include "mpb/topology/topology.hpp"

namespace tilecast::mpb {

/// The longest line that a chip may have.
inline constexpr std::uint32_t max_line_bytes = 64;
inline constexpr std::uint32_t max_remote_bytes_per_sender = 4096;

struct Chip {
  int cores = 1;
  std::uint32_t mpb_bytes = 8192;  ///< For each core; a whole number of lines.
  std::uint32_t line_bytes = 32;   ///< 32 or 64.

  Topology topology = {};
  std::span<const Tile> tiles;  ///< By core. It outlives the job.
  /// Where private memory is reached, each core using the nearest. Empty if it is on the tile.
  std::span<const Tile> controllers = {};

  Capabilities capabilities = {};
  int processors = 1;

  Costs costs;

  /// True if the cores take turns on the processors.
  [[nodiscard]] constexpr bool oversubscribed() const { return processors < cores; }

  /// The start of each core's remote memory is the library's. It has this share for each core that
  /// may send to it.
  [[nodiscard]] constexpr std::uint32_t remote_bytes_per_sender() const {
    const std::uint32_t even_share = (512U << 10U) / static_cast<std::uint32_t>(cores);
    return std::clamp(std::bit_floor(even_share), 16 * line_bytes, max_remote_bytes_per_sender);
  }
  [[nodiscard]] constexpr std::size_t reserved_remote_bytes() const {
    return static_cast<std::size_t>(cores) * remote_bytes_per_sender();
  }
};

}  // namespace tilecast::mpb
