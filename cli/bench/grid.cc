#include "cli/bench/grid.hpp"

#include <fmt/format.h>
#include <cstdio>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <set>

#include "base/files/files.hpp"
#include "bench/measure/emulated.hpp"
#include "bench/measure/forecast.hpp"
#include "bench/measure/native.hpp"
#include "bench/results/marks.hpp"
#include "bench/results/wording.hpp"
#include "bench/sweep/ranges.hpp"
#include "cli/command/command.hpp"
#include "cli/planning/table_warnings.hpp"
#include "cli/run/run_command.hpp"
#include "emulator/chip/description.hpp"

namespace tilecast::cli {
namespace {

using bench::find_op;
using bench::Op;
using bench::Point;
using bench::Task;
using bench::TimedOp;

template <class Value>
std::vector<Value> or_else(const std::vector<Value>& given, const std::vector<Value>& usual) {
  return given.empty() ? usual : given;
}

/// Replaces each task by one for each value.
template <class Value, class Apply>
void multiply(std::vector<Task>& tasks, const std::vector<Value>& values, Apply apply) {
  if (tasks.size() * values.size() > bench::most_points) {
    throw UsageError(fmt::format("a sweep has at most {} points", bench::most_points));
  }
  std::vector<Task> product;
  for (const Task& task : tasks) {
    for (const Value& value : values) apply(product.emplace_back(task), value);
  }
  tasks = std::move(product);
}

std::size_t digest(const std::string& text) { return std::hash<std::string>()(text); }

void require(bool condition, const char* message) {
  if (!condition) throw UsageError(message);
}

void check_options(const Grid& grid) {
  const Point& fixed = grid.fixed;
  const auto some_op = [&](bool (*has)(TimedOp)) {
    return std::any_of(grid.ops.begin(), grid.ops.end(),
                       [&](const std::string& op) { return has(find_op(op).value()); });
  };
  const auto reduces = [](TimedOp op) { return collectives::combines(op.collective); };
  const std::vector<std::string> chips = or_else(grid.chips, {fixed.chip});
  const bool emulated = std::find(chips.begin(), chips.end(), "") == chips.end();
  require(emulated || (fixed.noise.empty() && grid.noises.empty()), "--noise needs --chip");
  require(fixed.noise.empty() || grid.noises.empty(), "give --noise or a sweep of noise, not both");
  require(emulated || !grid.tuning, tuning_needs_chip);
  require(emulated || fixed.tiles.empty(), "--tiles needs --chip");
  require(emulated || std::count(grid.progress.begin(), grid.progress.end(), "engine") == 0,
          "--progress engine needs a --chip with an offload engine, such as mesh");
  require(fixed.burst == 1 || some_op(bench::is_one_sided), "--burst is for put and get");
  require(grid.types.empty() || some_op(reduces), "--type is for reductions");
  const Program& program = grid.program;
  if (program.command.empty()) {
    require(fixed.tiles.empty() || !some_op(bench::is_collective),
            "--tiles is for put, get, pingpong and programs");
    require(
        fixed.tiles.empty() || grid.cores.empty() || grid.cores == std::vector<std::uint64_t>{2},
        "--tiles names the two cores, so leave out --cores");
    require(fixed.region.empty(), "--region is for a program");
    require(program.figures.empty(), "--figure is for a program");
    if (!program.options.empty()) throw UsageError(program.options[0].name + " is for a program");
    return;
  }
  require(!fixed.cold, "--cold is not for a program, which has buffers of its own");
  require(emulated || !program.seeded, "a program's --seed needs --chip");
  require(emulated || !program.has_option("--check"), "--check needs an emulated chip");
  const bool sized = bench::has_mark(bench::join(program.command, " "), bench::size_mark);
  require(sized != grid.sizes.empty(),
          "a program gets --sizes through {size} in its arguments, so give both or neither");
}

/// A named algorithm must belong to at least one of the operations.
void check_algorithms(const Grid& grid) {
  for (const std::string& spec : grid.algorithms) {
    require(!spec.empty(), "--algo is empty");
    require(grid.program.command.empty() || spec == "auto" || spec.find('=') < spec.find(':'),
            "a program's --algo is OP=SPEC, such as broadcast=oc:k=7");
    if (!grid.program.command.empty() || spec == "all") continue;
    const auto error = [&](const std::string& op) {
      return spec_error(find_op(op).value(), spec, grid.plugins.registry());
    };
    if (std::none_of(grid.ops.begin(), grid.ops.end(),
                     [&](auto& op) { return error(op).empty(); })) {
      throw UsageError(fmt::format("--algo '{}': {}", spec, error(grid.ops.front())));
    }
  }
}

struct Algorithm {
  std::string spec;
  bool optional = false;
};

std::vector<Algorithm> algorithms_of(const Grid& grid, std::optional<TimedOp> op) {
  std::vector<Algorithm> algorithms;
  for (const std::string& spec : or_else(grid.algorithms, {"auto"})) {
    if (op && spec == "all") {
      for (const std::string& name : algorithm_names(*op, grid.plugins.registry()))
        algorithms.push_back({name, name != "auto"});
    } else if (!op || spec_error(*op, spec, grid.plugins.registry()).empty()) {
      algorithms.push_back({spec});
    }
  }
  return algorithms;
}

std::vector<std::uint64_t> sizes_of(const Grid& grid, std::optional<TimedOp> op) {
  if (!op) return or_else(grid.sizes, {0});
  if (*op == Op::barrier) return {0};
  if (collectives::has_blocks(op->collective) || is_one_sided(*op))
    return or_else(grid.sizes, {32, 4096});
  return or_else(grid.sizes, {32, 4096, 1U << 20U});
}

/// The tasks of one operation, with 0 cores where the default is all that the machine has.
std::vector<Task> tasks_for(const Grid& grid, const std::string& name) {
  const std::optional<TimedOp> op = find_op(name);  // Empty for a user's program.
  Point first = grid.fixed;
  first.op = name;
  first.program = bench::join(grid.program.command, " ");
  first.options = grid.program.options_that_change_time();
  if (!op || !is_one_sided(*op)) first.burst = 1;

  std::vector<Task> tasks = {{first}};
  multiply(tasks, or_else(grid.chips, {first.chip}), [&](Task& task, const std::string& chip) {
    task.point.chip = chip;
    if (first.repetitions == 0 && chip.empty()) task.point.repetitions = op ? 11 : 3;
  });
  multiply(tasks, or_else(grid.noises, {first.noise}), [](Task& task, const std::string& noise) {
    task.point.noise = noise;
    if (task.point.repetitions == 0) task.point.repetitions = noise.empty() ? 1 : 200;
  });
  for (const auto& [key, values] : grid.settings) {
    multiply(tasks, values,
             [&key = key](Task& task, auto& value) { task.point.settings[key] = value; });
  }
  if (op && collectives::combines(op->collective)) {
    multiply(tasks, or_else(grid.types, {"float64"}),
             [](Task& task, auto& type) { task.point.type = type; });
  }
  multiply(tasks, or_else(grid.progress, {"core"}),
           [](Task& task, auto& who) { task.point.progress = who; });
  multiply(tasks, or_else(grid.cores, {op && !is_collective(*op) ? 2U : 0U}),
           [](Task& task, std::uint64_t cores) { task.point.cores = static_cast<int>(cores); });
  multiply(tasks, sizes_of(grid, op),
           [](Task& task, std::uint64_t bytes) { task.point.bytes = bytes; });
  multiply(tasks, algorithms_of(grid, op), [](Task& task, const Algorithm& algorithm) {
    task.point.algorithm = algorithm.spec;
    task.optional = algorithm.optional;
  });
  return tasks;
}

/// Refuses a size that the operation cannot have. Returns the memory that the buffers take.
std::uint64_t buffer_memory(const Point& point) {
  if (point.op == bench::program_op) return 0;
  const bench::Cell cell = bench::cell_of(point);
  if (collectives::combines(cell.op.collective) && cell.bytes % size_of(cell.element) != 0) {
    throw UsageError(fmt::format("{} sums {}, so its size must be a multiple of {}, and not {}",
                                 point.op, point.type, size_of(cell.element), cell.bytes));
  }
  if (is_one_sided(cell.op)) return 0;
  // On the emulator the root does not rotate, so only the root uses all the blocks of a rooted
  // call.
  const bool rooted = collectives::is_rooted(cell.op.collective);
  const double blocks = !collectives::has_blocks(cell.op.collective) ? 1
                        : rooted && !point.chip.empty()              ? 2
                                                                     : point.cores;
  const double bytes = static_cast<double>(cell.bytes) * blocks * point.cores;
  const auto limit = static_cast<double>(bench::usable_memory());
  if (bytes > limit) {
    throw UsageError(
        fmt::format("{} needs {:.1f} GiB for its buffers, and the limit on this host is {:.1f}",
                    describe(point), bytes / 0x1p30, limit / 0x1p30));
  }
  return 2 * static_cast<std::uint64_t>(bytes);  // An algorithm may need as much for scratch space.
}

/// A tuning table is part of what decides a point's result.
bench::Platform platform_of(const Grid& grid, Point point) {
  // A program's tiles may be any number, and `run` checks them.
  if (point.op == bench::program_op && !point.tiles.empty()) {
    if (point.cores == 0) point.cores = static_cast<int>(emulator::parse_tiles(point.tiles).size());
    point.tiles.clear();
  }
  bench::Platform platform = point.chip.empty() ? native_platform(point) : emulated_platform(point);
  if (!grid.tuning) return platform;
  const emulator::Description chip =
      emulator::load_chip(point.chip, bench::assignments(point.settings));
  const bool offload = point.progress == "engine";
  grid.tuning->require_for(chip, offload);
  // Each job of a program gives its own warning.
  if (grid.program.command.empty()) {
    const PlanTarget job(emulator::Floorplan(chip, platform.cores), offload);
    warn_of_unused_entries(*grid.tuning, job);
  }
  platform.description += bench::join(grid.tuning->algorithms_for(platform.cores), ";");
  return platform;
}

/// What the points of a program read and write.
class ProgramFiles {
 public:
  explicit ProgramFiles(const Program& program) : program_(program) {}

  /// Refuses a point whose job `run` would refuse, or that would write the file of another. Returns
  /// a digest of what decides its row, besides the point itself.
  std::size_t add(const Point& point) {
    const std::vector<std::string> words = program_.words_for(point, point.seed);
    if (checked_algorithms_.insert(point.algorithm).second) {
      check_run_options(words);
    }
    std::string facts = program_.seeded ? "seeded" : "";
    if (program_.has_option(profile_table)) facts += profile_table;
    for (const bench::PrintedFigure& figure : program_.figures) facts += '\n' + figure.name();
    for (const std::string& file : program_.outputs_for(point)) {
      if (!outputs_.insert(file).second) {
        throw UsageError(
            fmt::format("'{}' would be written twice; tell the points apart with {{cores}}, "
                        "{{size}} or {{chip}}",
                        file));
      }
      base::require_writable(file);
      facts += '\n' + file;
    }
    for (const std::string& file : program_.inputs_for(point)) {
      const auto [known, fresh] = digests_.try_emplace(file);
      if (fresh) known->second = digest(base::read_file(file));
      facts += '\n' + std::to_string(known->second);
    }
    return digest(facts);
  }

 private:
  const Program& program_;
  std::set<std::string> checked_algorithms_;
  std::set<std::string> outputs_;
  std::map<std::string, std::size_t> digests_;
};

/// The platform of each point, found once for all that share it.
class Platforms {
 public:
  explicit Platforms(const Grid& grid) : grid_(grid) {}

  /// Null if there are several chips, and this one cannot have the point's cores.
  const bench::Platform* find(const Point& point) {
    Machine& machine = machines_[{point.chip, point.settings, point.progress}];
    const auto [known, fresh] = machine.by_cores.try_emplace(point.cores);
    try {
      if (fresh) known->second = platform_of(grid_, point);
    } catch (const std::invalid_argument& error) {
      if (grid_.chips.size() < 2) throw;
      if (machine.refused.empty()) machine.first_reason = error.what();
      machine.refused.push_back(std::to_string(point.cores));
    }
    return known->second ? &*known->second : nullptr;
  }

  /// Throws for a chip that could have none of the core counts.
  void report_refusals() const {
    std::set<std::string> notes;
    for (const auto& [key, machine] : machines_) {
      if (machine.refused.size() == machine.by_cores.size()) throw UsageError(machine.first_reason);
      if (machine.refused.empty()) continue;
      notes.insert(fmt::format("tilecast: skipped {} cores: {}\n",
                               bench::join(machine.refused, ", "), machine.first_reason));
    }
    for (const std::string& note : notes) std::fputs(note.c_str(), stderr);
  }

 private:
  struct Machine {
    std::map<int, std::optional<bench::Platform>> by_cores;
    std::vector<std::string> refused;
    std::string first_reason;
  };

  const Grid& grid_;
  std::map<std::tuple<std::string, bench::Overrides, std::string>, Machine> machines_;
};

/// Empty unless the chip is a file that gives a name.
std::string name_in_file(const Point& point) {
  if (point.chip.empty()) return "";
  const std::string name = emulator::load_chip(point.chip, bench::assignments(point.settings)).name;
  return name == point.chip || name == emulator::Description().name ? "" : name;
}

/// On the chip of the largest point that the check can afford.
void check_plugins(const Grid& grid, const std::vector<Task>& tasks) {
  const auto largest = std::ranges::max_element(tasks, {}, [](const Task& task) {
    return task.point.cores <= Plugins::most_checked_cores ? task.point.cores : 0;
  });
  if (largest == tasks.end()) return;
  const Point& point = largest->point;
  grid.plugins.check(point.chip, bench::assignments(point.settings), point.cores, grid.algorithms);
}

}  // namespace

std::vector<Task> tasks_of(const Grid& grid) {
  check_options(grid);
  check_algorithms(grid);
  static const std::size_t command_code = digest(base::read_file("/proc/self/exe"));
  std::size_t own_code = command_code;
  for (const std::string& path : grid.plugins.paths()) own_code += digest(base::read_file(path));

  std::vector<Task> tasks;
  std::set<Point> seen;
  Platforms platforms(grid);
  ProgramFiles files(grid.program);
  std::map<std::string, std::string> chip_names;
  for (const std::string& op : or_else(grid.ops, {std::string(bench::program_op)})) {
    for (Task& task : tasks_for(grid, op)) {
      Point& point = task.point;
      const bench::Platform* platform = platforms.find(point);
      if (platform == nullptr) continue;
      point.cores = platform->cores;
      if (!seen.insert(point).second) continue;
      const std::size_t code = own_code + (op == bench::program_op ? files.add(point) : 0);
      task.setup = fmt::format("{:016x}", code + digest(platform->description));
      task.memory = buffer_memory(point);
      const auto [name, fresh] = chip_names.try_emplace(point.chip);
      if (fresh) name->second = name_in_file(point);
      task.chip_name = name->second;
      tasks.push_back(task);
    }
    require(tasks.size() <= bench::most_points, "the sweep has too many points");
  }
  platforms.report_refusals();
  check_plugins(grid, tasks);
  return tasks;
}

}  // namespace tilecast::cli
