// A timings table, as mpb/timings prints it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mpb/port/chip.hpp"
#include "mpb/timings/trial.hpp"

namespace tilecast::bench::calibration {

inline constexpr int most_cores = 4096;

struct Timing {
  mpb::timings::Trial trial;
  mpb::Picoseconds time = 0;
};

struct Table {
  int cores = 0;
  std::uint32_t line_bytes = 0;
  std::uint32_t mpb_bytes = 0;
  std::uint64_t buffer_bytes = 0;
  mpb::Capabilities capabilities;
  mpb::Topology topology;
  std::optional<int> network;  ///< That which transfers take on a one-way torus.
  std::vector<mpb::Tile> tiles;
  std::vector<mpb::Tile> controllers;
  std::vector<mpb::Tile> dead_links;  ///< Two routers for each.
  std::vector<Timing> timings;
};

/// Finds the table in a console's log. Every trial in the result suits its chip. Throws
/// std::invalid_argument, with a message that starts with `origin`.
Table parse_table(std::string_view log, const std::string& origin);

}  // namespace tilecast::bench::calibration
