// Measures a list of points, several at once where that does not change them, and keeps the
// results in a file from which an interrupted sweep resumes.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bench/results/results.hpp"

namespace tilecast::bench {

struct Task {
  Point point;
  std::string setup = {};    ///< As `Row::setup`. A saved row with another is measured again.
  std::uint64_t memory = 0;  ///< About what it takes of the host's, in bytes.
  /// The user did not name its algorithm, so it is skipped silently if it is `Inapplicable`.
  bool optional = false;
  std::string chip_name = {};  ///< As `Row::chip_name`.
};

struct SweepOptions {
  std::string output = {};    ///< The file of results, if any.
  int jobs = 1;               ///< The most points that run at once.
  bool shows_stderr = false;  ///< Of every point, and not only of those that fail.
};

struct SweepOutcome {
  Results results;  ///< In the order of the tasks.
  /// 1 if a point failed; 2 if one was refused, or if a named algorithm applied nowhere.
  int status = 0;
};

/// Calls `measure` in a child process for each point. A point that fails is reported on stderr,
/// and the others go on. Progress is shown if stderr is a terminal.
SweepOutcome run_sweep(const std::vector<Task>& tasks, const SweepOptions& options,
                       const std::function<Row(const Point&)>& measure);

/// Such as "broadcast oc:k=7, 48 cores of scc, 1 MiB".
std::string describe(const Point& point);

/// The memory that a sweep's points may take together.
std::uint64_t usable_memory();

}  // namespace tilecast::bench
