// Runs the benchmark of mpb/timings on the emulator.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "bench/calibrate/table.hpp"
#include "emulator/job/job.hpp"

namespace tilecast::bench::calibration {

/// The table that the benchmark prints on the job's chip.
std::string measure_table(const emulator::Job& job, std::size_t buffer_bytes);

/// Runs some trials again and again, on chips that differ in their costs. It emulates only the
/// cores that take part.
class Replay {
 public:
  /// `tiles` has the tile of each core that the timings may name.
  Replay(std::span<const Timing> timings, std::span<const mpb::Tile> tiles);

  /// By timing.
  [[nodiscard]] std::vector<mpb::Picoseconds> times_on(const emulator::Description& chip);

 private:
  std::vector<mpb::timings::Trial> trials_;
  std::vector<mpb::Tile> tiles_;
  std::vector<std::byte> buffer_;
};

}  // namespace tilecast::bench::calibration
