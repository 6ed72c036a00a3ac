#include "cli/bench/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <set>

#include "base/files/files.hpp"
#include "bench/measure/emulated.hpp"
#include "bench/measure/forecast.hpp"
#include "bench/measure/native.hpp"
#include "bench/results/wording.hpp"
#include "bench/sweep/ranges.hpp"
#include "cli/bench/measure_program.hpp"
#include "cli/command/command.hpp"
#include "launcher/processes/core_process.hpp"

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
  const bool emulated = !fixed.chip.empty();
  require(emulated || fixed.noise.empty(), "--noise needs --chip");
  require(emulated || !grid.tuning, tuning_needs_chip);
  require(emulated || fixed.tiles.empty(), "--tiles needs --chip");
  require(emulated || std::count(grid.progress.begin(), grid.progress.end(), "engine") == 0,
          "--progress engine needs a --chip with an offload engine, such as mesh");
  require(fixed.burst == 1 || some_op(bench::is_one_sided), "--burst is for put and get");
  require(grid.types.empty() || some_op(reduces), "--type is for reductions");
  require(fixed.tiles.empty() || (grid.command.empty() && !some_op(bench::is_collective)),
          "--tiles is for put, get and pingpong");
  require(fixed.tiles.empty() || grid.cores.empty() || grid.cores == std::vector<std::uint64_t>{2},
          "--tiles names the two cores, so leave out --cores");
  if (grid.command.empty()) return;
  require(!fixed.cold, "--cold is not for a program, which has buffers of its own");
  const bool sized = bench::join(grid.command, " ").find(bench::size_mark) != std::string::npos;
  require(sized != grid.sizes.empty(),
          "a program gets --sizes through {size} in its arguments, so give both or neither");
}

/// A named algorithm must belong to at least one of the operations.
void check_algorithms(const Grid& grid) {
  for (const std::string& spec : grid.algorithms) {
    require(!spec.empty(), "--algo is empty");
    require(grid.command.empty() || spec == "auto" || spec.find('=') < spec.find(':'),
            "a program's --algo is OP=SPEC, such as broadcast=oc:k=7");
    if (!grid.command.empty() || spec == "all") continue;
    const auto error = [&](const std::string& op) { return spec_error(find_op(op).value(), spec); };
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
      for (const std::string& name : algorithm_names(*op))
        algorithms.push_back({name, name != "auto"});
    } else if (!op || spec_error(*op, spec).empty()) {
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
  first.program = bench::join(grid.command, " ");
  if (!op || !is_one_sided(*op)) first.burst = 1;
  const int native_repetitions = op ? 11 : 3;
  if (first.repetitions == 0 && first.chip.empty()) first.repetitions = native_repetitions;
  if (first.repetitions == 0) first.repetitions = first.noise.empty() ? 1 : 200;

  std::vector<Task> tasks = {{first}};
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
bench::Platform platform_of(const Grid& grid, const Point& point) {
  bench::Platform platform = point.chip.empty() ? native_platform(point) : emulated_platform(point);
  if (!grid.tuning) return platform;
  grid.tuning->require_for(emulator::load_chip(point.chip, bench::assignments(point.settings)),
                           point.progress == "engine");
  // Each job of a program gives its own warning.
  if (grid.command.empty()) grid.tuning->warn_if_unused(platform.cores);
  platform.description += bench::join(grid.tuning->algorithms_for(platform.cores), ";");
  return platform;
}

}  // namespace

std::vector<Task> tasks_of(const Grid& grid) {
  check_options(grid);
  check_algorithms(grid);
  static const std::size_t own_code = digest(base::read_file("/proc/self/exe"));
  std::size_t code = own_code;
  if (!grid.command.empty())
    code += digest(base::read_file(launcher::find_program(grid.command.front())));

  std::vector<Task> tasks;
  std::set<Point> seen;
  std::map<std::tuple<bench::Overrides, std::string, int>, bench::Platform> platforms;
  for (const std::string& op : or_else(grid.ops, {std::string(bench::program_op)})) {
    for (Task& task : tasks_for(grid, op)) {
      Point& point = task.point;
      const auto [known, fresh] =
          platforms.try_emplace({point.settings, point.progress, point.cores});
      if (fresh) known->second = platform_of(grid, point);
      point.cores = known->second.cores;
      task.setup = fmt::format("{:016x}", code + digest(known->second.description));
      task.memory = buffer_memory(point);
      if (seen.insert(point).second) tasks.push_back(task);
    }
    require(tasks.size() <= bench::most_points, "the sweep has too many points");
  }
  return tasks;
}

}  // namespace tilecast::cli
