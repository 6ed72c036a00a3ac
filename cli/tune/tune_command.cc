#include "cli/tune/tune_command.hpp"

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "base/files/files.hpp"
#include "bench/loops/cell.hpp"
#include "bench/measure/emulated.hpp"
#include "bench/results/wording.hpp"
#include "cli/bench/grid_options.hpp"
#include "cli/tune/point_search.hpp"
#include "cli/tuning/table.hpp"

namespace tilecast::cli {
namespace {

using bench::spell_time;

/// One for the planner's candidates, and four that vary chunks.
constexpr int most_rounds = 5;

constexpr const char* examples =
    R"(A LIST has numbers and ranges: 2,8,48 or 32..1M (doubling) or 2..48:1 (in steps).

Example:
  tilecast tune broadcast allreduce --chip mesh --cores 64 --sizes 8..64K -o mesh.toml
  tilecast run --chip mesh --cores 64 --tuning mesh.toml ./app

Exit status: 0; 1 if a measurement failed, and then no table is written; 2 for a wrong call.
)";

struct TuneOptions {
  Grid grid;
  std::string output;
  int jobs = bench::this_host().cpus;
};

/// The collectives that `tilecast bench` can time.
std::vector<std::string> op_names() {
  std::vector<std::string> names;
  for (const bench::TimedOp op : bench::timed_ops()) {
    if (is_collective(op) && !op.sparse) names.emplace_back(name_of(op));
  }
  return names;
}

Reader op_list(std::vector<std::string>& target) {
  return comma_separated([&target](const std::string& name) {
    const std::vector<std::string> known = op_names();
    if (name == "all") {
      target.insert(target.end(), known.begin(), known.end());
    } else if (std::ranges::count(known, name) != 0) {
      target.push_back(name);
    } else {
      throw UsageError("tune takes " + bench::join(known, ", ") + suggest(name, known));
    }
  });
}

TuneOptions read_options(CommandLine& line) {
  TuneOptions options;
  Grid& grid = options.grid;
  std::string progress = "core";
  line.operand("OP", bench::join(op_names(), ", ") + ", or all (the default).", op_list(grid.ops),
               Occurs::any_number);
  line.option("--chip", "NAME|FILE", "The chip to emulate.", text(grid.fixed.chip), Occurs::once);
  line.option("--set", "KEY=VALUE", "Override a key of the chip.", setting(grid, false),
              Occurs::any_number);
  line.option("-n,-np,--cores", "LIST", "Core counts (default: all). A generic chip grows to fit.",
              numbers(grid.cores, 1, most_cores));
  declare_sizes(line, grid);
  grid.plugins.declare(line);
  line.flag("--cold", "Use buffers that are in no cache.", grid.fixed.cold);
  line.option("--progress", "core|engine",
              "Who runs the collectives: the core (default), or the tile's offload engine.",
              choice(progress, {"core", "engine"}));
  line.option("-o,--output", "FILE", "Write the table there, in place of what the file holds.",
              text(options.output), Occurs::once);
  line.option("-j,--jobs", "N", "Measurements that run at once (default: one for each usable CPU).",
              number(options.jobs, 1, 256));
  line.epilogue(examples);
  line.parse();
  if (grid.ops.empty()) grid.ops = op_names();
  grid.progress = {progress};
  return options;
}

std::vector<PointSearch> searches_of(const Grid& grid) {
  std::vector<PointSearch> searches;
  std::map<int, std::size_t> counts;
  for (const bench::Task& task : tasks_of(grid)) {
    // An empty call does nothing.
    if (task.point.bytes == 0 && task.point.op != "barrier") continue;
    if (++counts[task.point.cores] > TuningTable::most_points) {
      throw UsageError("a tuning table has at most " + std::to_string(TuningTable::most_points) +
                       " points for each core count");
    }
    searches.emplace_back(task, grid.plugins.registry());
  }
  if (searches.empty()) throw UsageError("a call of 0 bytes does nothing, and needs no tuning");
  return searches;
}

/// Measures one round of every search. Returns the sweep's status.
int measure_round(std::vector<PointSearch>& searches, const TuneOptions& options) {
  const Plugins& plugins = options.grid.plugins;
  std::vector<bench::Task> tasks;
  std::map<bench::Point, PointSearch*> owners;
  for (PointSearch& search : searches) {
    const auto guard = plugins.guard();
    for (const bench::Task& task : search.next_round()) {
      tasks.push_back(task);
      owners[task.point] = &search;
    }
  }
  const bench::SweepOutcome outcome =
      run_sweep(tasks, {.jobs = options.jobs}, [&](const bench::Point& point) {
        const auto guard = plugins.guard();
        return bench::measure_with(point, plugins.registry());
      });
  for (const bench::Row& row : outcome.results.rows) owners.at(row.point)->record(row);
  return outcome.status;
}

std::map<TunedPoint, TunedSpec> fastest_specs(const std::vector<PointSearch>& searches) {
  std::map<TunedPoint, TunedSpec> specs;
  for (const PointSearch& search : searches) {
    const auto& [spec, time_us] = search.fastest();
    specs[{search.op(), search.point().cores, search.point().bytes}] = {
        spec, spell_time(time_us) + "; untuned " + spell_time(search.untuned_us())};
  }
  return specs;
}

std::string summary(const std::vector<PointSearch>& searches) {
  std::vector<std::vector<std::string>> lines = {
      {"op", "cores", "size", "best", "time", "untuned"}};
  for (const PointSearch& search : searches) {
    const bench::Point& point = search.point();
    const auto& [spec, time_us] = search.fastest();
    lines.push_back({point.op, std::to_string(point.cores), bench::spell_bytes(point.bytes), spec,
                     spell_time(time_us), spell_time(search.untuned_us())});
  }
  return bench::align_columns(lines);
}

}  // namespace

int tune_command(CommandLine& line) {
  const TuneOptions options = read_options(line);
  std::vector<PointSearch> searches = searches_of(options.grid);
  base::require_writable(options.output);
  const bench::Point& first = searches.front().point();
  const emulator::Description chip =
      emulator::load_chip(first.chip, bench::assignments(first.settings));
  for (int round = 0; round < most_rounds; ++round) {
    if (const int status = measure_round(searches, options); status != 0) return status;
  }
  base::replace_file(options.output,
                     TuningTable::print(chip, first.progress == "engine", fastest_specs(searches)));
  std::cout << summary(searches);
  return 0;
}

}  // namespace tilecast::cli
