#include "cli/plan/plan_command.hpp"

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "bench/bounds/bounds.hpp"
#include "bench/results/wording.hpp"
#include "cli/plan/steps.hpp"
#include "cli/planning/plan_target.hpp"
#include "cli/planning/table_warnings.hpp"
#include "cli/plugins/plugins.hpp"
#include "cli/tuning/table.hpp"
#include "collectives/planner/one_sided.hpp"
#include "collectives/planner/planner.hpp"
#include "collectives/planner/tuning.hpp"
#include "collectives/registry/registry.hpp"
#include "collectives/schedule/problem.hpp"
#include "emulator/chip/description.hpp"
#include "lib/runtime/choices.hpp"

namespace tilecast::cli {
namespace {

using bench::spell_bytes;
using bench::spell_count;
using collectives::Decision;
using collectives::Op;
using collectives::Problem;
using collectives::Query;

/// The limit on the longest buffer of a call.
constexpr std::uint64_t most_bytes = std::uint64_t{1} << 40U;

struct PlanOptions {
  std::string op;
  std::string chip;
  std::vector<std::string> settings;
  int cores = 0;
  std::uint64_t bytes = 1024;
  std::string algorithm;
  Plugins plugins;
  std::string tuning;
  std::string progress;
  int root = 0;
  int rank = 0;
  int steps = 6;
};

PlanOptions read_options(CommandLine& line) {
  PlanOptions options;
  line.operand("OP", "A collective, such as barrier, broadcast, allreduce or reduce-scatter.",
               text(options.op));
  line.option("--chip", "NAME|FILE", "Plan for this chip. Without it, for this machine.",
              text(options.chip));
  line.option("--set", "KEY=VALUE", "Override a key of the chip; natively, mpb.",
              append(options.settings), Occurs::any_number);
  line.option("-n,-np,--cores", "N", "The size of the team (default: all).",
              number(options.cores, 1, emulator::max_cores));
  line.option("--size", "BYTES", "Each core's block, or else the whole vector (default 1K).",
              size(options.bytes));
  line.option("--algo", "SPEC", "Plan this algorithm, such as oc:k=7, in place of auto.",
              text(options.algorithm));
  options.plugins.declare(line);
  line.option("--tuning", "FILE", tuning_help, text(options.tuning));
  line.option("--progress", "core|engine",
              "Who runs it: the core (default), or an emulated tile's offload engine.",
              choice(options.progress, {"core", "engine"}));
  line.option("--root", "RANK", "The root, if there is one (default 0).",
              number(options.root, 0, emulator::max_cores - 1));
  line.option("--rank", "RANK", "The core whose steps are shown (default 0).",
              number(options.rank, 0, emulator::max_cores - 1));
  line.option("--steps", "N", "How many of them (default 6).",
              number(options.steps, 0, std::numeric_limits<int>::max()));
  line.epilogue(
      "Reductions sum doubles. The times are the cost model's; `tilecast bench` measures.\n\n"
      "Example:\n  tilecast plan allreduce --chip scc --size 64K --rank 5\n");
  line.parse();
  return options;
}

Problem problem_for(const PlanOptions& options, Op op, const PlanTarget& target) {
  const collectives::Group& world = target.world();
  if (std::max(options.root, options.rank) >= world.size) {
    throw UsageError("there is no rank " + std::to_string(std::max(options.root, options.rank)) +
                     " among " + spell_count(static_cast<std::uint64_t>(world.size), "core"));
  }
  if (op == Op::barrier) return target.problem(op, 0);
  if (options.bytes == 0) throw UsageError("a call of 0 bytes does nothing, and has no plan");
  const auto blocks = static_cast<std::uint64_t>(is_elementwise(op) ? 1 : world.size);
  if (options.bytes > most_bytes / blocks) {
    throw UsageError("--size: a core's buffer would be longer than the limit of 1 TiB");
  }
  if (combines(op) && options.bytes % sizeof(double) != 0) {
    throw UsageError("--size: reductions sum doubles, so it must be a multiple of 8");
  }
  Problem problem = target.problem(op, options.bytes);
  if (is_rooted(op)) problem.root = options.root;
  return problem;
}

/// The `lib::Settings::algorithms` of such a job.
std::string tuned_algorithms(const PlanOptions& options, const PlanTarget& target) {
  if (options.tuning.empty()) return {};
  if (options.chip.empty()) throw UsageError(tuning_needs_chip);
  const TuningTable table = TuningTable::load(options.tuning, options.plugins.registry());
  table.require_for(emulator::load_chip(options.chip, options.settings),
                    options.progress == "engine");
  warn_of_unused_entries(table, target);
  return bench::join(table.algorithms_for(target.world().size), ";");
}

/// The same query with another choice.
Query with(const Query& query, const collectives::Choice& choice) {
  return {query.problem, query.budget, choice, query.blocking, query.registry};
}

/// True if the decision is what the query's tuning table asks for.
bool follows_table(const Query& query, const Decision& chosen) {
  if (query.choice.tuned == nullptr) return false;
  const collectives::Choice tuned = tuned_choice(query);
  if (tuned == collectives::Choice{}) return false;
  const auto planner = std::make_unique<collectives::Planner>();
  const Decision* asked = planner->decide(with(query, tuned));
  return asked != nullptr && asked->spec().view() == chosen.spec().view();
}

std::string spell_time(mpb::Picoseconds time) {
  return bench::spell_time(static_cast<double>(time) / 1e6);
}

struct CandidateRow {
  std::string spec;
  mpb::Picoseconds time = 0;
  bool needs_naming = false;
};

void collect(const Query& query, std::vector<CandidateRow>& candidates) {
  const auto add = [](const Decision& decision, mpb::Picoseconds time, void* context) {
    auto& found = *static_cast<std::vector<CandidateRow>*>(context);
    const std::string spec(decision.spec().view());
    const auto same = std::find_if(found.begin(), found.end(),
                                   [&](const CandidateRow& other) { return other.spec == spec; });
    if (same != found.end()) {
      same->time = std::min(same->time, time);
    } else {
      found.push_back({spec, time, decision.algorithm->protocol != collectives::Protocol::slots});
    }
  };
  list_candidates(query, add, &candidates);
}

/// The chosen plan was found for a whole size class, so a search at this size may not list it.
void print_candidates(const Query& query, const Decision& chosen) {
  std::vector<CandidateRow> candidates;
  collect(with(query, {chosen.algorithm, chosen.plan.schedule.parameters}), candidates);
  collect(query, candidates);
  if (query.choice.algorithm == nullptr) {
    for (const collectives::Algorithm* algorithm : query.registry.algorithms(query.problem.op)) {
      if (algorithm->protocol == collectives::Protocol::slots) continue;
      collect(with(query, {algorithm, query.choice.parameters}), candidates);
    }
  }
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const CandidateRow& a, const CandidateRow& b) { return a.time < b.time; });

  const char* const mark = follows_table(query, chosen) ? "chosen by the table" : "chosen";
  std::vector<std::vector<std::string>> lines = {{"candidate", "predicted", ""}};
  for (const CandidateRow& candidate : candidates) {
    std::string remark = candidate.needs_naming ? "only by name" : "";
    if (candidate.spec == chosen.spec().view()) remark = mark;
    lines.push_back({candidate.spec, spell_time(candidate.time), remark});
  }
  std::cout << bench::align_columns(lines) << '\n';
}

void print_bounds(const Problem& problem) {
  const bench::Bound warm = lower_bound(problem, bench::Caches::warm);
  const bench::Bound cold = lower_bound(problem, bench::Caches::cold);
  if (warm.time == 0) return;
  std::cout << "Lower bound: " << spell_time(warm.time) << ", set by " << warm.limit << '\n';
  if (const bench::Bound loads = load_bound(problem, bench::Caches::warm);
      loads.time != warm.time) {
    std::cout << "From loads and hops alone: " << spell_time(loads.time) << ", set by "
              << loads.limit << '\n';
  }
  if (cold.time == warm.time) return;
  std::cout << "With cold buffers: " << spell_time(cold.time) << ", set by " << cold.limit << '\n';
}

void print_schedule(const PlanOptions& options, Problem problem, const Decision& chosen,
                    bool one_sided) {
  const collectives::Plan& plan = chosen.plan;
  const bool segmented = plan.segment_bytes != 0 && plan.segment_bytes < problem.bytes;
  if (segmented) problem.bytes = plan.segment_bytes;
  std::cout << "Chosen: " << chosen.spec().view() << ", in "
            << spell_count(plan.schedule.shape(problem).steps, "step");
  if (segmented) std::cout << " for each segment of " << spell_bytes(problem.bytes);
  std::cout << '\n';
  if (one_sided) std::cout << "If all buffers lie in remote memory, it runs one-sided instead.\n";
  if (options.steps == 0) return;
  std::cout << "\nThe steps of rank " << options.rank << ":\n";
  print_steps(std::cout, plan.schedule, problem, options.rank, options.steps);
}

void print_heading(const PlanOptions& options, const Problem& problem,
                   const collectives::BufferBudget& budget) {
  std::cout << op_name(problem.op);
  if (problem.bytes > 0) std::cout << " of " << spell_bytes(problem.bytes);
  std::cout << " on " << spell_count(static_cast<std::uint64_t>(problem.size()), "core") << " of "
            << (options.chip.empty() ? "this machine" : options.chip) << ", each with "
            << spell_count(budget.cells, "cell") << " and " << spell_bytes(budget.slot_bytes)
            << " of slots; " << (budget.pushes ? "senders push" : "receivers pull") << "\n\n";
}

}  // namespace

int plan_command(CommandLine& line) {
  const PlanOptions options = read_options(line);
  base::Text error;
  const std::optional<Op> op = collectives::parse_op(options.op, error);
  if (!op) throw UsageError(std::string(error.view()));
  const collectives::Registry& registry = options.plugins.registry();
  if (!parse_spec(*op, options.algorithm, error, registry))
    throw UsageError(std::string(error.view()));

  const PlanTarget target(options.chip, options.settings, options.cores,
                          options.progress == "engine");
  const Problem problem = problem_for(options, *op, target);
  options.plugins.check(options.chip, options.settings, problem.size(), {options.algorithm});
  const auto guard = options.plugins.guard();
  const std::string algorithms = tuned_algorithms(options, target);
  lib::Choices choices(registry);
  choices.set_defaults(algorithms, error);
  const Query query{problem, target.budget(), *choices.find(*op, options.algorithm), true,
                    registry};
  const auto planner = std::make_unique<collectives::Planner>();
  const Decision* chosen = planner->decide(query);
  if (chosen == nullptr) throw UsageError(std::string(refusal(query).view()));

  print_heading(options, problem, target.budget());
  print_candidates(query, *chosen);
  // The costs of the native machine are rough estimates, so they give no lower bound.
  if (target.emulated()) print_bounds(problem);
  print_schedule(options, problem, *chosen, one_sided_schedule(query).has_value());
  return 0;
}

}  // namespace tilecast::cli
