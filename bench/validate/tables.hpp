// Tables of measurements, and for each row the experiment that repeats it on the emulator.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/validate/csv.hpp"

namespace tilecast::bench {

/// KEY=VALUE, as after --set.
using ChipSettings = std::vector<std::string>;

struct Experiment {
  std::string chip;
  std::string group;  ///< The rows whose errors are averaged together.
  std::string what;
  const char* unit = "cycles";
  double measured = 0;
  /// The settings come after those of the row. Throws std::invalid_argument if the row does not fit
  /// the chip.
  std::function<double(const ChipSettings&)> emulate;
  std::size_t line = 0;
};

/// Its columns tell what kind of table it is. Throws std::invalid_argument.
std::vector<Experiment> parse_table(std::string_view text, const std::string& file);

// One for each kind of table.
Experiment pattern_experiment(const CsvRow& row);
Experiment flows_experiment(const CsvRow& row);
Experiment copy_experiment(const CsvRow& row);
Experiment traffic_experiment(const CsvRow& row);

/// `first`, and then `second`.
inline ChipSettings joined(ChipSettings first, const ChipSettings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace tilecast::bench
