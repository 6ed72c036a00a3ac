// The grid of points that `tilecast bench` was asked for.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "bench/sweep/sweep.hpp"

namespace tilecast::cli {

/// Each list is one dimension. An empty one gets a default that suits the operation and the chip.
struct Grid {
  bench::Point fixed;  ///< What all points share.
  std::vector<std::string> ops = {};
  /// A user's program and its arguments, in place of `ops`.
  std::vector<std::string> command = {};
  std::map<std::string, std::vector<std::string>> settings = {};
  std::vector<std::string> noises = {};  ///< In place of the fixed one.
  std::vector<std::string> types = {};
  std::vector<std::string> progress = {};
  std::vector<std::uint64_t> cores = {};
  std::vector<std::uint64_t> sizes = {};
  std::vector<std::string> algorithms = {};
};

/// Each point once. It throws UsageError for options that do not go together, and for a point that
/// no chip or host could hold, so that a long sweep fails at its start.
std::vector<bench::Task> tasks_of(const Grid& grid);

}  // namespace tilecast::cli
