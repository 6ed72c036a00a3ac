// The least time in which what one core knows reaches others. docs/bounds.md derives these.
#pragma once

#include <cstdint>

#include "mpb/port/chip.hpp"

namespace tilecast::bench {

/// The fewest links between two routers, even for data that relays take from one network to the
/// other.
[[nodiscard]] int fewest_hops(mpb::Topology topology, mpb::Tile from, mpb::Tile to);

/// What a load on the links takes beyond its own time: until the first packet enters the network,
/// and after the last leaves it.
[[nodiscard]] mpb::Picoseconds start_up_time(const mpb::Chip& chip);

/// From the common start until a core has seen anything of another's, without the hops.
[[nodiscard]] mpb::Picoseconds transfer_time(const mpb::Chip& chip);

/// Until one core has a value that depends on all of `cores` operands of `operand_bytes` each. It
/// is 0 unless each core reads a line at a time, and only cores combine.
[[nodiscard]] mpb::Picoseconds fan_in_time(const mpb::Chip& chip, int cores,
                                           std::uint64_t operand_bytes);

}  // namespace tilecast::bench
