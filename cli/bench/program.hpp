// A user's program as `tilecast bench program` runs it: the words for each `tilecast run`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bench/results/printed_figure.hpp"
#include "bench/results/results.hpp"
#include "cli/command/command.hpp"

namespace tilecast::cli {

inline constexpr const char* profile_table = "--profile-table";

/// Its command and its options may have marks, such as {cores}.
struct Program {
  std::vector<std::string> command = {};
  std::vector<PassedOption> options = {};  ///< For `run`, besides those that a point has.
  std::vector<bench::PrintedFigure> figures = {};
  bool seeded = false;  ///< `--seed` was given, which perturbs a job even without noise.

  [[nodiscard]] bool has_option(const std::string& name) const;
  /// As `Point::options`.
  [[nodiscard]] std::string options_that_change_time() const;
  /// The words after `tilecast run`, without those that ask for statistics or a profile.
  [[nodiscard]] std::vector<std::string> words_for(const bench::Point& point,
                                                   std::uint64_t seed) const;
  /// The file that the option names for this point, or "" if it was not given.
  [[nodiscard]] std::string file_for(const bench::Point& point, const std::string& option) const;
  /// All that the point's job is told to write.
  [[nodiscard]] std::vector<std::string> outputs_for(const bench::Point& point) const;
  /// All that the point's job is known to read: the program, and files that options name.
  [[nodiscard]] std::vector<std::string> inputs_for(const bench::Point& point) const;
};

}  // namespace tilecast::cli
