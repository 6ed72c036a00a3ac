// What a channel's layout means to the planner.
#pragma once

#include <cstddef>

#include "collectives/schedule/schedule.hpp"
#include "rma/channel/layout.hpp"

namespace tilecast::collectives {

inline BufferBudget budget_of(const rma::ChannelLayout& layout, const mpb::Chip& chip,
                              std::size_t scratch_bytes) {
  return {.pushes = chip.capabilities.posted_writes,
          .cells = layout.cells,
          .inline_bytes = layout.line_bytes - mpb::flag_bytes,
          .slot_bytes = layout.slots.bytes,
          .whole_bytes = layout.whole.bytes,
          .scratch_bytes = scratch_bytes,
          .zero_copy = layout.has_address_line,
          .posts_signals = chip.capabilities.posted_writes,
          .multicasts = layout.counters > 0};
}

}  // namespace tilecast::collectives
