// The options of `tilecast bench`, and its output.
#include "cli/bench/bench_command.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>

#include "bench/loops/cell.hpp"
#include "bench/measure/emulated.hpp"
#include "bench/measure/native.hpp"
#include "bench/results/wording.hpp"
#include "bench/sweep/ranges.hpp"
#include "cli/bench/grid.hpp"
#include "cli/bench/grid_options.hpp"
#include "cli/bench/measure_program.hpp"
#include "cli/run/run_command.hpp"
#include "emulator/job/job.hpp"

namespace tilecast::cli {
namespace {

constexpr int most_repetitions = 1'000'000;

constexpr const char* examples =
    R"(A LIST has numbers and ranges: 2,8,48 or 32..1M (doubling) or 2..48:1 (in steps).
In a program's words and in its options, {cores}, {size}, {chip} and products such as {cores*64}
stand for the point's values.

Examples:
  tilecast bench broadcast --chip scc --sizes 32,1M --algo all --cold
  tilecast bench allreduce --chip mesh --cores 2..1024 --sweep mpb=8K,64K --output sweep.json
  tilecast bench program --chip scc --cores 2..48 --sizes 256,512 -- ./app --order {size}
  tilecast bench program --chip mesh,torus --cores 2..256 --region solve -- ./app {cores*4096}

Exit status: 0; 1 if a point failed, as by delivering wrong data; 2 for a wrong call.
)";

std::vector<std::string> op_names() {
  std::vector<std::string> names;
  for (const bench::TimedOp op : bench::timed_ops()) names.emplace_back(name_of(op));
  return names;
}

Reader choices(std::vector<std::string>& target, std::vector<std::string> allowed) {
  return comma_separated([&target, allowed = std::move(allowed)](const std::string& part) {
    choice(target.emplace_back(), allowed)(part);
  });
}

/// A file's name stays whole, even with a comma in it.
Reader chips(std::vector<std::string>& target) {
  return [&target](const std::string& typed) {
    if (typed != "native" && access(typed.c_str(), F_OK) == 0) return target.push_back(typed);
    comma_separated([&](const std::string& part) {
      text(target.emplace_back())(part);
      if (part == "native") target.back().clear();
    })(typed);
  };
}

void declare_grid(CommandLine& line, Grid& grid) {
  bench::Point& fixed = grid.fixed;
  constexpr Occurs many = Occurs::any_number;
  line.option("--chip", "NAME|FILE,...",
              "Emulate each of these chips. Without it, or for 'native', time this machine.",
              chips(grid.chips), many);
  line.option("--set", "KEY=VALUE", "Override a key of the chip; natively, mpb.",
              setting(grid, false), many);
  line.option("--sweep", "KEY=V1,V2", "Like --set, with each value in turn. KEY may also be noise.",
              setting(grid, true), many);
  line.option(
      "-n,-np,--cores", "LIST",
      "Core counts (default: all; 2 for put, get and pingpong). A generic chip grows to fit.",
      numbers(grid.cores, 1, most_cores));
  declare_sizes(line, grid);
  line.option(
      "--algo", "SPEC",
      "auto (the default), all, or a name such as oc:k=7; for a program, OP=SPEC[+OP=SPEC]...",
      append(grid.algorithms), many);
  grid.plugins.declare(line);
  line.option("--tuning", "FILE", tuning_help, text(grid.tuning_file));
  line.option("--type", "TYPE,...", "What reductions sum: float64 (the default), int64 or int32.",
              choices(grid.types, {bench::element_names.begin(), bench::element_names.end()}));
  line.flag("--cold", "Use buffers that are in no cache.", fixed.cold);
  line.option("--burst", "N", "Puts or gets that are issued back to back, and then awaited.",
              number(fixed.burst, 1, 65536));
  line.option("--tiles", "X,Y:X,Y", "The routers of the cores of a put, get, pingpong or program.",
              text(fixed.tiles));
  line.option(
      "--noise", "PERIOD:LENGTH",
      "Take each core away now and then, such as 1ms:50us. Several kinds: 1ms:50us+10s:5ms.",
      [&fixed](const std::string& typed) {
        emulator::parse_noise(typed);
        fixed.noise += (fixed.noise.empty() ? "" : "+") + typed;
      },
      many);
  line.option("--seed", "N", "The seed of the noise (default 0). It also perturbs a program.",
              [&grid](const std::string& typed) {
                number(grid.fixed.seed)(typed);
                grid.program.seeded = true;
              });
  line.option("--progress", "WHO,...", "Who runs collectives: core (the default) or engine.",
              choices(grid.progress, {"core", "engine"}));
  line.option("--repeat", "N", "Repetitions (default: 11 natively, 1 emulated, 200 under noise).",
              number(fixed.repetitions, 1, most_repetitions));
}

/// Call it last: it adds whichever options of `run` are still missing.
void declare_program(CommandLine& line, Grid& grid) {
  const std::string prefix = "For a program: ";
  std::vector<bench::PrintedFigure>& figures = grid.program.figures;
  line.option("--region", "NAME", prefix + "Time this region, and not the whole job.",
              text(grid.fixed.region));
  line.option(
      "--figure", "TEXT",
      prefix + "Record the last number that it prints after TEXT, or in the place of {} in TEXT.",
      [&figures](const std::string& typed) {
        if (figures.size() == bench::most_printed_figures) {
          throw UsageError("a sweep records at most " + std::to_string(figures.size()) +
                           " figures");
        }
        figures.emplace_back(typed);
      },
      Occurs::any_number);
  line.pass_on(run_command, prefix, grid.program.options);
}

void read_operands(const std::vector<std::string>& operands, Grid& grid) {
  if (operands.front() == bench::program_op) {
    if (operands.size() == 1) throw UsageError("name the program after the options and --");
    Program& program = grid.program;
    program.command.assign(operands.begin() + 1, operands.end());
    grid.plugins.add_names_from(program.command);
    for (const std::string& path : grid.plugins.paths())
      program.options.push_back({"--plugin", path});
    if (!grid.tuning_file.empty()) program.options.push_back({"--tuning", grid.tuning_file});
    if (grid.chips.empty() && program.has_option("--check"))
      grid.chips = {"scc"};  // As `run` does.
    return;
  }
  const std::vector<std::string> known = op_names();
  const Reader add_ops = comma_separated([&](const std::string& name) {
    if (name != "all" && std::find(known.begin(), known.end(), name) == known.end()) {
      std::vector<std::string> words = known;
      words.emplace_back("all");
      if (name != bench::program_op) words.emplace_back(bench::program_op);
      throw UsageError("there is no operation '" + name + "'; there are " +
                       bench::join(known, ", ") + suggest(name, words));
    }
    for (const std::string& op : known) {
      const bool is_usual = !collectives::has_counts(bench::find_op(op).value().collective);
      if (name == op || (name == "all" && is_usual)) grid.ops.push_back(op);
    }
  });
  for (const std::string& operand : operands) add_ops(operand);
}

std::string format_as(const std::string& format, const bench::Results& results) {
  if (format == "json") return to_json(results);
  if (format == "csv") return to_csv(results.rows);
  return results.rows.empty() ? "" : to_table(results.rows);
}

}  // namespace

int bench_command(CommandLine& line) {
  if (line.words().size() == 2 && line.words().front() == bench::core_option) {
    return bench::serve_as_core(line.words().back());
  }

  Grid grid;
  grid.fixed.repetitions = 0;
  std::vector<std::string> operands;
  std::string format = "table";
  bench::SweepOptions sweep{.jobs = bench::this_host().cpus};
  bench::Shard shard;
  line.operand("OP",
               bench::join(op_names(), ", ") +
                   ", or all for those without counts. Or else: program -- PROGRAM [ARG]...",
               append(operands), Occurs::at_least_once);
  std::vector<std::string> choices = op_names();
  choices.insert(choices.end(), {"all", std::string(bench::program_op)});
  line.operand_choices(choices);
  declare_grid(line, grid);
  line.option("--format", "FORMAT", "What stdout gets: table (the default), json or csv.",
              choice(format, {"table", "json", "csv"}));
  line.option("-o,--output", "FILE",
              "Save the results there as they come, in JSON, and skip the points that it has.",
              text(sweep.output));
  line.option("--shard", "I/N", "Run only the Ith of N equal parts, counted from 1.",
              [&](const std::string& typed) { shard = bench::Shard::parse(typed); });
  line.option("-j,--jobs", "N",
              "Emulated points that run at once (default: one for each usable CPU).",
              number(sweep.jobs, 1, 256));
  declare_program(line, grid);
  line.epilogue(examples);
  line.parse();
  read_operands(operands, grid);
  if (!grid.tuning_file.empty()) {
    grid.tuning = TuningTable::load(grid.tuning_file, grid.plugins.registry());
  }
  if (sweep.output.ends_with(".csv")) {
    throw UsageError("--output holds JSON; for CSV, add --format csv and redirect stdout");
  }
  sweep.shows_stderr = grid.program.has_option(profile_table);
  // Any other point would disturb a native one.
  if (grid.chips.empty() || std::count(grid.chips.begin(), grid.chips.end(), "") > 0)
    sweep.jobs = 1;

  std::vector<bench::Task> tasks;
  std::uint64_t index = 0;
  for (bench::Task& task : tasks_of(grid)) {
    if (shard.holds(index++)) tasks.push_back(std::move(task));
  }
  const bench::SweepOutcome outcome = run_sweep(tasks, sweep, [&](const bench::Point& point) {
    if (point.op == bench::program_op) return measure_program(point, grid.program);
    if (point.chip.empty()) return measure_natively(point, grid.plugins.paths());
    const auto guard = grid.plugins.guard();
    return measure_with(point, grid.plugins.registry(), grid.tuned_algorithms(point));
  });
  std::fputs(format_as(format, outcome.results).c_str(), stdout);
  return outcome.status;
}

}  // namespace tilecast::cli
