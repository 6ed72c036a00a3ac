// An emulated job: its options, its statistics and its failure.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/chip/floorplan.hpp"
#include "emulator/hardware/hardware.hpp"
#include "emulator/hardware/noise.hpp"
#include "emulator/job/trace_limits.hpp"
#include "mpb/profile/profile.hpp"

namespace tilecast::emulator {

struct Conditions {
  Noise noise = {};
  std::uint64_t seed = 0;  ///< Of the noise, and of the perturbation.
  bool perturb = false;    ///< Delays the cores at random, to explore other interleavings.
  bool contention = true;
  bool offload = false;  ///< Collectives run on the offload engines.
  bool check = false;
  bool profile = false;
  TraceLimits trace_limits = {};
  /// Virtual seconds for each second of host CPU time between calls; 0 leaves that time free.
  double host_time_scale = 0;
};

struct Job {
  Floorplan floorplan;
  Conditions conditions = {};
  std::string trace = {};  ///< The trace's path; empty for none.
};

/// Throws std::invalid_argument if the chip cannot run the job under its conditions.
void check_job(const Job& job);

/// Reads FROM:UNTIL, such as 1ms:2ms, where either may be missing. Throws std::invalid_argument.
TimeSpan parse_time_span(std::string_view text);

/// Reads kinds of PERIOD:LENGTH, joined by a comma or a plus, such as 1ms:50us,10s:5ms. Throws
/// std::invalid_argument.
Noise parse_noise(std::string_view text);

using mpb::profile::Times;

struct Statistics {
  Picoseconds time = 0;      ///< Until the last core ends.
  std::uint64_t cycles = 0;  ///< The same, at the chip's nominal core clock.
  std::vector<Times> cores;
  std::vector<Times> engines;               ///< Empty without offload. Their waits are not counted.
  std::vector<std::uint64_t> remote_bytes;  ///< What each core moved from or to remote memory.
  std::vector<LinkUsage> links;
  std::vector<TileUsage> mpbs;
  std::vector<TileUsage> controllers;
  mpb::profile::Profile profile;  ///< Empty unless the job is profiled.
};

/// Ends a job. The message names the core and the cause.
class Failure : public std::runtime_error {
 public:
  static constexpr int misuse = 1;
  static constexpr int finding = 125;  ///< A deadlock, or what a checker found.

  Failure(const std::string& message, int status) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] int status() const { return status_; }

 private:
  int status_;
};

}  // namespace tilecast::emulator
