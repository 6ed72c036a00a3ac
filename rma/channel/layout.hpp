// How a channel divides its lines:
//
//   | credit | cells ... | address line, for zero-copy calls | counters | slots ............. |
//
// A baseline's protocol uses everything after the credit line in its own way.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "rma/access/access.hpp"
#include "rma/group/group.hpp"

namespace tilecast::rma {

/// The credit line and one cell: enough for every collective, though slowly.
inline constexpr std::uint32_t least_lines = 2;

inline constexpr std::uint32_t multicast_counters = 2;

struct ChannelLayout {
  std::uint32_t line_bytes = 0;
  std::uint32_t credit = 0;
  Extent whole;             ///< All but the credit line. It begins with the cells.
  std::uint32_t cells = 1;  ///< A power of two.
  bool has_address_line = false;
  std::uint32_t counters = 0;  ///< None, or `multicast_counters`.
  Extent slots;

  /// The lines that hold flags: the cells, the address line and the counters.
  [[nodiscard]] std::uint32_t flag_lines() const {
    return cells + (has_address_line ? 1 : 0) + counters;
  }
  [[nodiscard]] std::uint32_t counter(std::uint32_t index) const {
    return line(flag_lines() - counters + index);
  }

  [[nodiscard]] std::uint32_t line(std::uint32_t index) const {
    return whole.offset + index * line_bytes;
  }
  /// What follows the first `lines` of `whole`.
  [[nodiscard]] Extent after(std::uint32_t lines) const {
    return {line(lines), whole.bytes - lines * line_bytes};
  }
};

inline ChannelLayout lay_out(Extent region, const mpb::Chip& chip) {
  const std::uint32_t line_bytes = chip.line_bytes;
  // More cells let short collectives run further ahead, and admit wider steps. Beyond a few steps
  // of the widest fan they only take lines from the slots.
  constexpr std::uint32_t most_cells = 4 * max_fan;
  constexpr std::uint32_t lines_per_cell = 8;
  ChannelLayout layout{.line_bytes = line_bytes,
                       .credit = region.offset,
                       .whole = {region.offset + line_bytes, region.bytes - line_bytes},
                       .slots = {}};
  layout.cells =
      std::bit_floor(std::clamp(layout.whole.bytes / line_bytes / lines_per_cell, 1U, most_cells));
  layout.has_address_line = chip.capabilities.zero_copy && layout.cells > 1;
  if (chip.capabilities.multicast && chip.capabilities.atomics && layout.cells > 1) {
    layout.counters = multicast_counters;
  }
  layout.slots = layout.after(layout.flag_lines());
  return layout;
}

}  // namespace tilecast::rma
