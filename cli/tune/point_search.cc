#include "cli/tune/point_search.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

#include "bench/loops/cell.hpp"
#include "cli/command/command.hpp"
#include "cli/planning/plan_target.hpp"
#include "collectives/planner/planner.hpp"

namespace tilecast::cli {
namespace {

using collectives::Choice;
using collectives::Decision;
using mpb::Picoseconds;

// Slow plans take the longest to emulate. So a plan is measured only if it is predicted to take at
// most so many times as long as the best:
constexpr Picoseconds most_ratio_for_algorithm = 8;  ///< as its algorithm's best,
constexpr Picoseconds most_ratio_for_candidate = 2;  ///< or as any other.
/// How many of the fastest specs have their chunks varied.
constexpr std::size_t varied_per_round = 2;

struct Predicted {
  std::string spec;
  Picoseconds time = 0;
};

/// The fastest first.
std::vector<Predicted> candidates_of(const collectives::Query& query) {
  std::vector<Predicted> all;
  const auto add = [](const Decision& decision, Picoseconds time, void* context) {
    static_cast<std::vector<Predicted>*>(context)->push_back(
        {std::string(decision.spec().view()), time});
  };
  list_candidates(query, add, &all);
  std::stable_sort(all.begin(), all.end(),
                   [](const Predicted& a, const Predicted& b) { return a.time < b.time; });
  return all;
}

}  // namespace

PointSearch::PointSearch(bench::Task task, const collectives::Registry& registry)
    : task_(std::move(task)),
      op_(bench::find_op(task_.point.op).value().collective),
      registry_(&registry) {}

std::vector<bench::Task> PointSearch::next_round() {
  const bool is_first = tried_.empty();
  const std::vector<std::string> specs = is_first ? planned_specs() : varied_specs();
  if (is_first) untuned_spec_ = specs.front();
  std::vector<bench::Task> tasks;
  for (const std::string& spec : specs) {
    if (!tried_.insert(spec).second) continue;
    bench::Task& task = tasks.emplace_back(task_);
    task.point.algorithm = spec;
    task.optional = spec != untuned_spec_;  // A longer chunk may not fit.
  }
  return tasks;
}

std::vector<std::string> PointSearch::planned_specs() const {
  const PlanTarget target(point().chip, bench::assignments(point().settings), point().cores,
                          point().progress == "engine");
  const collectives::Problem problem = target.problem(op_, point().bytes);
  const collectives::BufferBudget& budget = target.budget();
  const auto planner = std::make_unique<collectives::Planner>();
  const auto query_for = [&](const Choice& choice) {
    return collectives::Query{problem, budget, choice, true, *registry_};
  };
  std::vector<std::string> specs;
  const auto add_plan_for = [&](const Choice& choice) {
    const Decision* decision = planner->decide(query_for(choice));
    if (decision != nullptr) specs.emplace_back(decision->spec().view());
  };
  add_plan_for({});
  if (specs.empty()) throw UsageError(std::string(collectives::refusal(query_for({})).view()));

  const std::vector<Predicted> candidates = candidates_of(query_for({}));
  if (candidates.empty()) return specs;
  const Picoseconds best = candidates.front().time;
  for (const auto& [spec, time] : candidates) {
    if (time / most_ratio_for_candidate <= best) specs.push_back(spec);
  }
  // Each algorithm as it runs by name, even one that `auto` does not try on this chip.
  for (const collectives::Algorithm* algorithm : registry_->algorithms(op_)) {
    if (algorithm->protocol != collectives::Protocol::slots) continue;
    const std::vector<Predicted> own = candidates_of(query_for({algorithm}));
    if (!own.empty() && own.front().time / most_ratio_for_algorithm <= best)
      add_plan_for({algorithm});
  }
  return specs;
}

std::vector<std::string> PointSearch::varied_specs() const {
  std::vector<std::string> specs;
  for (std::size_t index = 0; index < std::min(varied_per_round, results_.size()); ++index) {
    // Among equals, such as chunks that all hold a whole block, the first stands for the rest.
    if (index > 0 && results_[index].time_us == results_[index - 1].time_us) continue;
    base::Text unused;
    Choice choice = parse_spec(op_, results_[index].spec, unused, *registry_).value();
    const std::size_t chunk = choice.parameters.chunk;
    for (const std::size_t other : {chunk / 2, chunk * 2}) {
      constexpr std::size_t line = mpb::max_line_bytes;  // Whole lines on any chip.
      if (other < line) continue;
      choice.parameters.chunk = (other + line - 1) / line * line;
      specs.emplace_back(print_spec(choice).view());
    }
  }
  return specs;
}

void PointSearch::record(const bench::Row& row) {
  if (row.point.algorithm == untuned_spec_) untuned_us_ = row.time_us;
  const auto slower = std::ranges::find_if(
      results_, [&](const Measured& other) { return other.time_us > row.time_us; });
  results_.insert(slower, {row.point.algorithm, row.time_us});
}

}  // namespace tilecast::cli
