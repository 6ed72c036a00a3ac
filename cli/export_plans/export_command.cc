#include "cli/export_plans/export_command.hpp"

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "base/files/files.hpp"
#include "bench/results/wording.hpp"
#include "cli/bench/grid_options.hpp"
#include "cli/export_plans/source.hpp"
#include "emulator/chip/floorplan.hpp"
#include "lib/runtime/choices.hpp"

namespace tilecast::cli {
namespace {

using collectives::Op;

/// Every step of every core is read, so these bound the time that an export takes.
constexpr int most_exported_cores = 1024;
constexpr std::uint64_t most_exported_bytes = 1 << 20;
/// The library's own allreduce compares two words.
constexpr std::size_t word_bytes = sizeof(std::uint64_t);

struct ExportOptions {
  /// Each with its own sizes, if it has any.
  std::map<Op, std::vector<std::uint64_t>> ops = {{Op::barrier, {}}, {Op::allreduce, {}}};
  std::string chip;
  std::vector<std::string> settings;
  int cores = 0;
  std::vector<std::uint64_t> sizes;
  std::vector<std::string> algorithms;
  int element_bytes = word_bytes;
  std::string order = "any";
  int step_width = 2;
  std::uint64_t arena_bytes = 64;
  std::uint64_t program_bytes = 1024;
  std::string output;
};

Reader collective(ExportOptions& options) {
  return [&options](const std::string& word) {
    const std::string name = word.substr(0, word.find('='));
    base::Text error;
    const std::optional<Op> op = collectives::parse_op(name, error);
    if (!op) throw UsageError(std::string(error.view()));
    if (has_counts(*op)) throw UsageError("the small configuration has no calls with counts");
    std::vector<std::uint64_t>& sizes = options.ops[*op];
    if (name != word && op == Op::barrier) throw UsageError("a barrier has no size");
    if (name != word) numbers(sizes, 1, most_exported_bytes)(word.substr(name.size() + 1));
  };
}

ExportOptions read_options(CommandLine& line) {
  ExportOptions options;
  line.operand("OP[=LIST]",
               "A collective that the program calls, perhaps with its own --sizes. barrier and "
               "allreduce are always there.",
               collective(options), Occurs::any_number);
  line.option("--chip", "NAME|FILE", "The chip that the port is for.", text(options.chip),
              Occurs::once);
  line.option("--set", "KEY=VALUE", "Override a key of the chip.", append(options.settings),
              Occurs::any_number);
  line.option("-n,-np,--cores", "N", "The cores that run the program (default: all).",
              number(options.cores, 2, most_exported_cores));
  line.option(
      "--sizes", "LIST",
      "Make a plan for the calls up to each of these bytes (default: 256). A vector that is "
      "longer than all goes in segments.",
      numbers(options.sizes, 1, most_exported_bytes));
  line.option("--algo", "OP=SPEC", "Use this algorithm for that collective, in place of auto.",
              append(options.algorithms), Occurs::any_number);
  line.option("--element", "BYTES",
              "Reductions may have any element that divides this (default 8).",
              number(options.element_bytes, 1, 4096));
  line.option("--order", "any|by-rank|fixed",
              "How reductions must combine. An operator that does not commute needs by-rank.",
              choice(options.order, {"any", "by-rank", "fixed"}));
  line.option("--step-width", "N", "The build's TILECAST_STEP_WIDTH (default 2).",
              number(options.step_width, 1, rma::max_fan));
  line.option("--arena", "BYTES", "The build's TILECAST_ARENA_BYTES (default 64).",
              size(options.arena_bytes));
  line.option("--program-mpb", "BYTES",
              "What the program's buffers and flags get of each MPB (default 1K).",
              size(options.program_bytes));
  line.option("-o,--output", "FILE", "Write the C++ file there.", text(options.output),
              Occurs::once);
  line.epilogue(
      "Each algorithm that a plan uses adds to the image.\n\nExample:\n"
      "  tilecast export-plans broadcast=32,4K --chip my.toml -n 16 -o plans.cc\n");
  line.parse();
  if (options.sizes.empty()) options.sizes = {256};
  if (options.arena_bytes > collectives::ShortOffset::most) {
    throw UsageError("--arena: the small configuration can use at most 65535 bytes");
  }
  for (const std::string& choice : options.algorithms) {
    collective(options)(choice.substr(0, choice.find('=')));
  }
  return options;
}

collectives::Problem problem_for(Op op, const ExportOptions& options) {
  using collectives::Order;
  collectives::Problem problem{.op = op};
  if (!combines(op)) return problem;
  problem.element_bytes = static_cast<std::size_t>(options.element_bytes);
  if (op == Op::allreduce) problem.element_bytes = std::lcm(problem.element_bytes, word_bytes);
  if (options.order != "any")
    problem.order = options.order == "fixed" ? Order::fixed : Order::by_rank;
  return problem;
}

/// In whole elements.
std::set<std::size_t> sizes_for(const collectives::Problem& problem, const ExportOptions& options) {
  if (problem.op == Op::barrier) return {0};
  const std::size_t element = problem.element_bytes;
  std::set<std::size_t> sizes;
  const std::vector<std::uint64_t>& own = options.ops.at(problem.op);
  for (const std::uint64_t bytes : own.empty() ? options.sizes : own) {
    sizes.insert((bytes + element - 1) / element * element);
  }
  return sizes;
}

}  // namespace

int export_plans_command(CommandLine& line) {
  const ExportOptions options = read_options(line);
  base::require_writable(options.output);
  const emulator::Floorplan floorplan(emulator::load_chip(options.chip, options.settings),
                                      options.cores);
  if (floorplan.cores() > most_exported_cores) {
    throw UsageError("plans can be exported for at most " + std::to_string(most_exported_cores) +
                     " cores; see --cores");
  }
  const SmallPlanner planner(floorplan.chip(), options.program_bytes,
                             {static_cast<std::size_t>(options.step_width), options.arena_bytes});
  const std::string algorithms = bench::join(options.algorithms, ";");
  const auto choices = std::make_unique<lib::Choices>();
  base::Text error;
  choices->set_defaults(algorithms, error);
  if (!error.empty()) throw UsageError("--algo: " + std::string(error.view()));

  std::vector<ExportedPlan> plans;
  std::vector<std::vector<std::string>> lines = {{"op", "up to", "plan", "step width", "arena"}};
  for (const Op op : std::views::keys(options.ops)) {
    collectives::Problem problem = problem_for(op, options);
    for (const std::size_t bytes : sizes_for(problem, options)) {
      const std::size_t least = std::min(problem.bytes + 1, bytes);
      problem.bytes = bytes;
      const ExportedPlan& plan =
          plans.emplace_back(planner.plan(problem, least, choices->default_for(op)));
      lines.push_back({std::string(op_name(op)), bench::spell_bytes(bytes), plan.spec,
                       std::to_string(plan.needs.step_width),
                       bench::spell_bytes(plan.needs.scratch_bytes)});
    }
  }
  base::replace_file(options.output, print_source(planner.target(), plans));
  std::cout << bench::align_columns(lines);
  return 0;
}

}  // namespace tilecast::cli
