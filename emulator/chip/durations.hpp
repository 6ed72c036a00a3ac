// Turns a description's cycles and rates into picoseconds, for the model and for the planner.
#pragma once

#include <cmath>
#include <cstdint>

#include "emulator/chip/description.hpp"

namespace tilecast::emulator {

/// A clock's period is a whole number of picoseconds, so 533.33 MHz is 1,875 ps.
inline Picoseconds period_of(double megahertz) { return std::llround(1e6 / megahertz); }

inline Picoseconds duration_of(double cycles, Picoseconds period) {
  return std::llround(cycles * static_cast<double>(period));
}

/// The bandwidth of a link, port or memory. A packet occupies it for whole cycles.
struct Width {
  std::uint32_t bytes_per_cycle = 1;
  Picoseconds period = 0;

  [[nodiscard]] constexpr Picoseconds time_for(std::uint32_t bytes) const {
    if (bytes <= bytes_per_cycle) return period;
    return period * ((bytes + bytes_per_cycle - 1) / bytes_per_cycle);
  }
};

inline Width width_of(int bytes_per_cycle, double megahertz) {
  return {static_cast<std::uint32_t>(bytes_per_cycle), period_of(megahertz)};
}
inline Width link_width(const Description& chip) {
  return width_of(chip.network.link_bytes_per_cycle, chip.network.clock_mhz);
}
inline Width mpb_width(const Description& chip) {
  return width_of(chip.network.mpb_bytes_per_cycle, chip.network.clock_mhz);
}
inline Width memory_width(const Description& chip) {
  return width_of(chip.memory.bytes_per_cycle, chip.memory.clock_mhz);
}

/// True if private memory lies on the tile with no cache, and DMA streams through it.
bool is_scratchpad(const Description& chip);

/// Core cycles, not rounded.
double combine_cycles(const CombineDescription& combine, std::uint64_t bytes,
                      std::uint64_t element_bytes, bool floating);

mpb::Costs costs_of(const Description& chip);

}  // namespace tilecast::emulator
