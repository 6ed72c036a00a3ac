// Fits a chip to a timings table, by running the table's trials on the emulator.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "bench/calibrate/search.hpp"
#include "bench/calibrate/table.hpp"
#include "emulator/chip/description.hpp"

namespace tilecast::bench::calibration {

struct Start {
  /// Its grid may be fitted to the job. What the table says of the chip replaces what this says.
  emulator::Description chip = {};
  std::vector<std::string> settings = {};  ///< Each KEY=VALUE overrides both, and is held.
  std::set<std::string> held = {};         ///< More keys that the fit must not change.
};

struct Comparison {
  Timing timing;
  mpb::Picoseconds emulated = 0;
  bool held_out = false;  ///< The fit has not seen it.

  [[nodiscard]] double error() const {
    return static_cast<double>(emulated) / static_cast<double>(timing.time) - 1;
  }
};

struct Calibration {
  emulator::Description chip;
  std::set<std::string> described;          ///< The keys that the port gave.
  std::set<std::string> held;               ///< Those that the user gave.
  std::map<std::string, Finding> findings;  ///< Those that the fit could change.
  std::vector<Comparison> comparisons;      ///< In the table's order.
  /// Memory is slower than all copies were, so a cache was assumed, as large as the buffer.
  bool cache_outlasts_buffer = false;
};

/// Throws std::invalid_argument if the start does not suit the table.
Calibration calibrate(const Table& table, const Start& start);

}  // namespace tilecast::bench::calibration
