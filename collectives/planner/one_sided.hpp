// Decides whether a call in coherent memory should run one-sided, if its buffers allow that. Each
// core then copies its share straight between the members' buffers.
#pragma once

#include <cstddef>
#include <optional>

#include "collectives/planner/search.hpp"

namespace tilecast::collectives {

/// The shortest transfer that gains. A one-sided call saves one copy of each line, but each core
/// must hear from every other twice, and fetch its addresses.
inline std::size_t shortest_one_sided_transfer(const mpb::Chip& chip) {
  constexpr mpb::Picoseconds cache_misses = 16;
  return static_cast<std::size_t>(cache_misses * chip.costs.hop / chip.costs.mpb.write) *
         chip.line_bytes;
}

/// Every member gets the same answer.
std::optional<Schedule> one_sided_schedule(const Query& query);

}  // namespace tilecast::collectives
