// The parts of the file of `tilecast run --stats` that a report draws.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilecast::bench {

struct Statistics {
  static constexpr int format = 1;
  static constexpr std::array<std::string_view, 4> activities = {"copying", "waiting", "computing",
                                                                 "interrupted"};
  /// Clockwise.
  static constexpr std::array<std::string_view, 4> directions = {"east", "south", "west", "north"};
  /// Microseconds, by activity.
  using Split = std::array<double, activities.size()>;

  struct Core {
    int x = 0;
    int y = 0;
    Split split{};
  };

  /// A link that leaves a router, or a memory controller beside one.
  struct Load {
    int x = 0;
    int y = 0;
    std::string direction;  ///< Of a link: one of `directions`.
    std::uint64_t bytes = 0;
    double busy_us = 0;
    double queued_us = 0;
  };

  double time_us = 0;
  int core_count = 0;  ///< 0 if the file does not tell.
  std::optional<std::uint64_t> cycles;
  // The rest is empty for a native run.
  std::string chip;
  int columns = 0;
  int rows = 0;
  std::vector<Core> cores;
  std::vector<Load> links;
  std::vector<Load> controllers;
};

/// Throws std::invalid_argument, which names `source`, unless the text is such a file.
Statistics parse_statistics(std::string_view json, const std::string& source);

}  // namespace tilecast::bench
