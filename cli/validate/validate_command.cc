// Prints each row with its signed error, and the mean and worst magnitude of each group of rows.
#include "cli/validate/validate_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

#include "base/files/files.hpp"
#include "bench/validate/measurements.hpp"
#include "bench/validate/tables.hpp"

namespace tilecast::cli {
namespace {

using bench::ChipSettings;
using Json = nlohmann::ordered_json;

struct Errors {
  double sum = 0;
  double worst = 0;
  int count = 0;

  void add(double percent) {
    sum += std::abs(percent);
    worst = std::max(worst, std::abs(percent));
    ++count;
  }
  [[nodiscard]] std::string text() const {
    return fmt::format("mean error {:.1f}%, worst {:.1f}%", sum / count, worst);
  }
};

struct Table {
  std::string file;
  std::vector<bench::Experiment> rows;
};

/// Prints rows as they come, or collects them as JSON.
class Report {
 public:
  Report(ChipSettings settings, bool json) : settings_(std::move(settings)), json_(json) {}

  void add(const bench::MeasurementSet& series) {
    const emulator::Description chip = emulator::load_chip(series.chip, settings_);
    print(fmt::format("{}: {}\n  {:<18}{:>10}{:>10}{:>8}\n", series.chip, series.title,
                      fmt::format("in {}", series.unit), "measured", "emulated", "error"));
    const int decimals = std::string_view(series.unit) == "us" ? 2 : 0;
    Errors errors;
    for (const bench::Measurement& point : series.measurements) {
      const double emulated = point.emulate(chip);
      const double percent = record({{"chip", series.chip},
                                     {"what", point.what},
                                     {"unit", series.unit},
                                     {"calibration", point.calibration}},
                                    point.measured, emulated);
      errors.add(percent);
      print(fmt::format("  {:<18}{:>10.{}f}{:>10.{}f}{:>+7.1f}%{}\n", point.what, point.measured,
                        decimals, emulated, decimals, percent,
                        point.calibration ? "  calibration" : ""));
    }
    print("  " + errors.text() + "\n\n");
  }

  void add(const Table& table) {
    std::size_t width = 0;
    for (const bench::Experiment& row : table.rows) {
      width = std::max(width, row.chip.size() + row.what.size() + 1);
    }
    print(fmt::format("{}\n{:>6}  {:<{}}{:>11}{:>11}{:>8}\n", table.file, "line", "", width,
                      "measured", "emulated", "error"));
    std::map<std::string, Errors> groups;
    for (const bench::Experiment& row : table.rows) {
      const double emulated = emulate(row, table.file);
      const double percent = record({{"file", table.file},
                                     {"line", row.line},
                                     {"chip", row.chip},
                                     {"group", row.group},
                                     {"what", row.what},
                                     {"unit", row.unit}},
                                    row.measured, emulated);
      groups[row.group].add(percent);
      const int decimals = row.measured < 10 ? 4 : 1;
      print(fmt::format("{:>6}  {:<{}}{:>11.{}f}{:>11.{}f}{:>+7.1f}%\n", row.line,
                        row.chip + ' ' + row.what, width, row.measured, decimals, emulated,
                        decimals, percent));
    }
    for (const auto& [group, errors] : groups) {
      print(fmt::format("  {} ({}): {}\n", group, errors.count, errors.text()));
    }
    print("\n");
  }

  void finish() const {
    print(fmt::format("all {} points: {}\n", all_.count, all_.text()));
    if (!json_) return;
    const Json document = {{"format", 1},
                           {"settings", settings_},
                           {"mean_error_percent", all_.sum / all_.count},
                           {"worst_error_percent", all_.worst},
                           {"results", results_}};
    std::cout << document.dump(1, ' ', false, Json::error_handler_t::replace) << '\n';
  }

 private:
  [[nodiscard]] double emulate(const bench::Experiment& row, const std::string& file) const {
    try {
      return row.emulate(settings_);
    } catch (const std::invalid_argument& error) {
      throw UsageError(fmt::format("{}:{}: {}", file, row.line, error.what()));
    }
  }

  /// Returns the error in percent.
  double record(Json row, double measured, double emulated) {
    const double percent = 100 * (emulated / measured - 1);
    all_.add(percent);
    row["measured"] = measured;
    row["emulated"] = emulated;
    row["error_percent"] = percent;
    results_.push_back(std::move(row));
    return percent;
  }

  void print(const std::string& text) const {
    if (!json_) std::cout << text << std::flush;
  }

  ChipSettings settings_;
  bool json_;
  Errors all_;
  Json results_ = Json::array();
};

}  // namespace

int validate_command(CommandLine& line) {
  std::vector<std::string> files;
  ChipSettings settings;
  std::string format = "table";
  line.operand("FILE.csv", "Tables of measurements. Without one, the built-in points of two cores.",
               append(files), Occurs::any_number);
  line.option("--set", "KEY=VALUE", "Override a key of every chip, such as network.model=flit.",
              append(settings), Occurs::any_number);
  line.option("--format", "FORMAT", "table (the default) or json.",
              choice(format, {"table", "json"}));
  line.epilogue(
      "A table's columns tell which experiment its rows describe; validation.md in the manual has\n"
      "them. A built-in point marked 'calibration' was in view when its chip's file was fitted, "
      "so\n"
      "it shows that the model can match the chip, not that it predicts it.\n");
  line.parse();

  // Every table is read before the first row runs.
  std::vector<Table> tables;
  for (const std::string& file : files) {
    tables.push_back({file, bench::parse_table(base::read_file(file), file)});
  }
  Report report(settings, format == "json");
  for (const Table& table : tables) report.add(table);
  if (tables.empty()) {
    for (const bench::MeasurementSet& series : bench::published_measurements()) report.add(series);
  }
  report.finish();
  return 0;
}

}  // namespace tilecast::cli
