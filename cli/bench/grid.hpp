// The grid of points that `tilecast bench` was asked for.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/sweep/sweep.hpp"
#include "cli/bench/program.hpp"
#include "cli/plugins/plugins.hpp"
#include "cli/tuning/table.hpp"

namespace tilecast::cli {

/// Each list is one dimension. An empty one gets a default that suits the operation and the chip.
struct Grid {
  bench::Point fixed;  ///< What all points share.
  std::vector<std::string> ops = {};
  Program program = {};                 ///< If it has a command, in place of `ops`.
  std::vector<std::string> chips = {};  ///< In place of the fixed one.
  std::map<std::string, std::vector<std::string>> settings = {};
  std::vector<std::string> noises = {};  ///< In place of the fixed one.
  std::vector<std::string> types = {};
  std::vector<std::string> progress = {};
  std::vector<std::uint64_t> cores = {};
  std::vector<std::uint64_t> sizes = {};
  std::vector<std::string> algorithms = {};
  Plugins plugins = {};
  std::string tuning_file = {};
  std::optional<TuningTable> tuning = {};  ///< What that file holds.

  /// What the table adds to a point's `lib::Settings::algorithms`.
  [[nodiscard]] std::vector<std::string> tuned_algorithms(const bench::Point& point) const {
    return tuning ? tuning->algorithms_for(point.cores) : std::vector<std::string>();
  }
};

/// Each point once. It throws UsageError for options that do not go together, and for a point that
/// no chip or host could hold, so that a long sweep fails at its start. Of several chips, each
/// leaves out the core counts that it cannot have, with a note on stderr. It throws for a
/// plug-in that fails its check.
std::vector<bench::Task> tasks_of(const Grid& grid);

}  // namespace tilecast::cli
