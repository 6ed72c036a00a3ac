// A job's profile, as a hosted port hands it to the launcher. Its lists hold plain data, so that
// they can pass through shared memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "mpb/port/costs.hpp"

namespace tilecast::mpb::profile {

/// A processor's time, by activity.
struct Times {
  Picoseconds copying = 0;  ///< Moves, waiting for DMA, and flag writes.
  Picoseconds waiting = 0;  ///< For flags and locks, polling included.
  Picoseconds computing = 0;
  Picoseconds interrupted = 0;  ///< By noise and perturbation.

  [[nodiscard]] Picoseconds total() const { return copying + waiting + computing + interrupted; }
};

/// Numbers a job's call sites and regions together, the same on every core.
using Id = std::uint16_t;

inline constexpr Id whole_job = 0;  ///< Also stands for the program's own code, outside any call.
inline constexpr Id other_sites = 1;
inline constexpr Id other_regions = 2;
inline constexpr Id stray_ends = 3;  ///< Counts the ends of regions that were never begun.
inline constexpr Id reserved_ids = 4;

inline constexpr std::size_t max_sites = 1788;
inline constexpr std::size_t max_regions = 256;
inline constexpr std::size_t max_ids = reserved_ids + max_sites + max_regions;
inline constexpr std::size_t max_region_depth = 64;
inline constexpr std::size_t max_name_bytes = 255;

/// Both texts end with a null.
struct Name {
  bool is_region = false;
  int line = 0;
  std::array<char, max_name_bytes + 1> text{};
  std::array<char, 512> file{};  ///< A long path keeps only its end.
};

/// The part of a critical path that belongs to one id.
struct Share {
  Picoseconds inside = 0;
  Picoseconds before = 0;  ///< In the program's own code that led to this call.
};

/// All cores' totals for one id. The times are picoseconds, whose sum may not fit in an integer.
struct Row {
  Name name;
  std::uint64_t count = 0;
  double copying = 0;
  double waiting = 0;
  double computing = 0;
  double interrupted = 0;
  /// The program's own time before a call, or after the job's last. For a region, the time in which
  /// it was the innermost.
  double own = 0;
  Share critical;
};

struct Profile {
  static constexpr Picoseconds never_entered = -1;

  std::vector<Row> rows;  ///< By id.
  /// For each row in turn, each core's time in it. The launcher needs them to merge the sites of a
  /// C program that prove to lie on one line.
  std::vector<Picoseconds> core_times;
};

}  // namespace tilecast::mpb::profile
