// What `tilecast bench` measures and stores. A row describes itself in full, so that files from
// different sweeps and shards can be merged.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilecast::bench {

/// A chip's overridden keys, from `--set` and `--sweep`, with their values as typed.
using Overrides = std::map<std::string, std::string>;

/// Numbers by name.
using Amounts = std::map<std::string, double>;

/// Where a program's time went, three ways. Each is in microseconds, summed over all cores.
struct Breakdown {
  Amounts activities;  ///< Of the timed region, if there is one.
  Amounts regions;     ///< Each without the regions inside it. Empty if the program has none.
  Amounts sites;
};

/// What was asked for. Texts are as the user typed them, and empty where they do not apply.
struct Point {
  std::string op;       ///< `program_op` for a user's program.
  std::string program;  ///< Its command line.
  std::string region;   ///< The part of it that is timed.
  std::string options;  ///< Those for `tilecast run` that may change the time, and have no field.
  std::string chip;     ///< Empty for this machine.
  Overrides settings;
  std::string type;
  std::string tiles;
  std::string noise;
  std::string progress = "core";
  bool cold = false;
  int burst = 1;
  int repetitions = 1;
  std::uint64_t seed = 0;
  int cores = 1;
  std::uint64_t bytes = 0;
  std::string algorithm = "auto";

  friend std::strong_ordering operator<=>(const Point&, const Point&) = default;
  friend bool operator==(const Point&, const Point&) = default;
};

inline constexpr std::string_view program_op = "program";

struct Row {
  Point point;
  std::string chosen = {};  ///< The spec that ran, with all its parameters.
  double time_us = 0;
  double stddev_us = 0;
  std::optional<std::uint64_t> cycles = {};
  std::optional<double> bound_us = {};
  bool oversubscribed = false;
  /// A digest of what else decides the result: the build, the chip's file or the host, the program.
  std::string setup = {};
  std::string chip_name = {};  ///< The name in the chip's file, if `point.chip` is a file.
  Amounts figures = {};        ///< What a program printed.
  Breakdown breakdown = {};
};

struct Host {
  std::string cpu;
  int cpus = 0;  ///< As many as this process can keep busy.
  std::string system;
};

struct Results {
  static constexpr int format = 1;

  std::string version = {};
  Host machine = {};
  std::vector<Row> rows;
};

/// The fields of a row under their public names, in the order of the CSV columns.
template <class SomeRow, class Visitor>
void for_each_field(SomeRow& row, Visitor visit) {
  visit("op", row.point.op);
  visit("algorithm", row.point.algorithm);
  visit("cores", row.point.cores);
  visit("bytes", row.point.bytes);
  visit("time_us", row.time_us);
  visit("stddev_us", row.stddev_us);
  visit("cycles", row.cycles);
  visit("bound_us", row.bound_us);
  visit("chosen", row.chosen);
  visit("chip", row.point.chip);
  visit("settings", row.point.settings);
  visit("type", row.point.type);
  visit("cold", row.point.cold);
  visit("burst", row.point.burst);
  visit("tiles", row.point.tiles);
  visit("noise", row.point.noise);
  visit("seed", row.point.seed);
  visit("progress", row.point.progress);
  visit("repetitions", row.point.repetitions);
  visit("oversubscribed", row.oversubscribed);
  visit("program", row.point.program);
  visit("setup", row.setup);
  visit("chip_name", row.chip_name);
  visit("region", row.point.region);
  visit("options", row.point.options);
  visit("figures", row.figures);
  visit("activities_us", row.breakdown.activities);
  visit("regions_us", row.breakdown.regions);
  visit("sites_us", row.breakdown.sites);
}

/// What people call the row's chip: its name and not its file, or "native".
std::string chip_name_of(const Row& row);

inline constexpr std::size_t most_printed_figures = 16;
/// The names in the rows' `figures`, up to `most_printed_figures`.
std::vector<std::string> figure_names(const std::vector<Row>& rows);

/// Whether a program's work stays the same as cores are added, or grows with them.
enum class Scaling : std::uint8_t { by_arguments, strong, weak };

/// Sets the row's time to the samples' mean, and its deviation to theirs.
void summarize(const std::vector<double>& samples_us, Row& row);

/// Each KEY=VALUE.
std::vector<std::string> assignments(const Overrides& settings);

Host this_host();
/// Such as "AMD EPYC, 2 CPUs". Native times compare only among hosts that agree in this.
std::string kind_of(const Host& host);

std::string to_json(const Results& results);
/// Throws std::invalid_argument, which names `source`, unless the text is a file of results.
Results parse_results(std::string_view json, const std::string& source);

std::string to_csv(const std::vector<Row>& rows);
/// For people: it leaves out the columns that tell nothing.
std::string to_table(const std::vector<Row>& rows, Scaling scaling = Scaling::by_arguments);

}  // namespace tilecast::bench
