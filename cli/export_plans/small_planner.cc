#include "cli/export_plans/small_planner.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <vector>

#include "cli/command/command.hpp"
#include "collectives/executor/budget.hpp"
#include "collectives/planner/fit.hpp"

namespace tilecast::cli {
namespace {

using collectives::Decision;
using collectives::Problem;
using collectives::Query;

/// The planner's choice, and then the other candidates by their predicted times.
std::vector<Decision> candidates_for(const Query& query) {
  using Timed = std::vector<std::pair<mpb::Picoseconds, Decision>>;
  const Decision chosen = collectives::search(query);
  if (chosen.algorithm == nullptr) {
    const std::string reason(refusal(query).view());
    const bool needs_table = reason.find("private memory") != std::string::npos;
    throw UsageError(reason + (needs_table ? " (the small configuration has no tables)" : ""));
  }
  Timed timed = {{0, chosen}};
  const auto add = [](const Decision& candidate, mpb::Picoseconds time, void* list) {
    static_cast<Timed*>(list)->emplace_back(time, candidate);
  };
  collectives::list_candidates(query, add, &timed);
  std::ranges::stable_sort(timed, {}, &Timed::value_type::first);
  std::vector<Decision> candidates;
  for (const auto& [time, candidate] : timed) candidates.push_back(candidate);
  return candidates;
}

/// Both ends and the middle of the range of sizes, in the plan's elements and in single bytes, from
/// every root of a small team and some of a large one. The last has the size of `longest`.
std::vector<Problem> samples_of(const Problem& longest, std::size_t least_bytes) {
  constexpr int most_roots = 64;
  const int roots = is_rooted(longest.op) ? longest.size() : 1;
  // So that the roots lie in all columns of a grid.
  int stride = 1 + roots / (most_roots + 1);
  while (std::gcd(stride, longest.group->grid.columns * longest.group->grid.per_tile) > 1) ++stride;

  std::vector<Problem> samples;
  for (const std::size_t element : std::set{std::size_t{1}, longest.element_bytes}) {
    const std::size_t least = (least_bytes + element - 1) / element;
    const std::size_t most = longest.bytes / element;
    for (const std::size_t count :
         std::set{least, (least + most) / 2, most - (most > least ? 1 : 0), most}) {
      for (int root = 0; root < roots; root += stride) {
        Problem& sample = samples.emplace_back(longest);
        sample.element_bytes = element;
        sample.bytes = count * element;
        sample.root = root;
      }
    }
  }
  return samples;
}

std::size_t width_of(const collectives::Schedule& schedule, const Problem& problem) {
  const auto step = std::make_unique<collectives::Step>();
  const std::size_t steps = schedule.shape(problem).steps;
  std::size_t width = 0;
  for (int rank = 0; rank < problem.size(); ++rank) {
    for (std::size_t index = 0; index < steps; index = std::max(step->next(), index + 1)) {
      schedule.step(problem, rank, index, *step);
      width = std::max({width, step->sends().size(), step->receives().size()});
    }
  }
  return width;
}

/// Nothing if it does not serve one of the samples.
std::optional<ExportedPlan> measure(const Decision& candidate, std::span<const Problem> samples,
                                    const collectives::BufferBudget& budget) {
  const collectives::Algorithm& algorithm = *candidate.algorithm;
  const collectives::Schedule& schedule = candidate.plan.schedule;
  const Problem& longest = samples.back();
  ExportedPlan exported{
      .compiled = {longest.op, longest.order, static_cast<std::uint32_t>(longest.element_bytes),
                   longest.bytes, schedule},
      .algorithm = std::string(algorithm.name),
      .spec = std::string(candidate.spec().view()),
      .needs = {}};
  for (const Problem& problem : samples) {
    collectives::Plan whole{schedule};
    if ((algorithm.why_unsupported != nullptr &&
         !algorithm.why_unsupported(problem, schedule.parameters).empty()) ||
        !fit(whole, problem, budget)) {
      return std::nullopt;
    }
    const collectives::Shape shape = schedule.shape(problem);
    if (shape.scratch_bytes > collectives::ShortOffset::most) return std::nullopt;
    Needs& needs = exported.needs;
    needs.scratch_bytes = std::max(needs.scratch_bytes, shape.scratch_bytes);
    needs.step_width = std::max(needs.step_width, width_of(schedule, problem));
  }
  return exported;
}

}  // namespace

SmallPlanner::SmallPlanner(const mpb::Chip& chip, std::uint64_t program_bytes, Needs limits)
    : chip_(chip), limits_(limits) {
  if (chip.cores < 2) throw UsageError("the small configuration needs two cores or more");
  // Its executor moves all data through cells and slots.
  chip_.capabilities = {.dma_ports = chip.capabilities.dma_ports,
                        .posted_writes = chip.capabilities.posted_writes};
  chip_.topology.detours = {};
  const std::uint32_t line = chip.line_bytes;
  const std::uint32_t most = chip.mpb_bytes - std::min(chip.mpb_bytes, rma::least_lines * line);
  if (program_bytes > most) {
    throw UsageError("--program-mpb: an MPB of " + std::to_string(chip.mpb_bytes) +
                     " bytes leaves the program at most " + std::to_string(most));
  }
  const auto program = static_cast<std::uint32_t>((program_bytes + line - 1) / line * line);
  target_.world = rma::make_group(chip_, chip_.cores);
  target_.channel = rma::lay_out({0, chip.mpb_bytes - program}, chip_);
  target_.program_lines = {chip.mpb_bytes - program, program};
  // Scratch space is no limit to the search, so that a refusal can say how much is needed.
  budget_ = collectives::budget_of(target_.channel, chip_, SIZE_MAX / 2);
}

ExportedPlan SmallPlanner::plan(Problem longest, std::size_t least_bytes,
                                const collectives::Choice& choice) const {
  longest.group = &target_.world;
  const std::size_t blocks = has_blocks(longest.op) ? static_cast<std::size_t>(chip_.cores) : 1;
  if (longest.bytes * blocks > collectives::ShortOffset::most) {
    throw UsageError(
        "in the small configuration a plan's buffers have at most 65,535 bytes, so the " +
        std::string(op_name(longest.op)) + " can have a size of at most " +
        std::to_string(collectives::ShortOffset::most / blocks / longest.element_bytes *
                       longest.element_bytes));
  }
  const std::vector<Problem> samples = samples_of(longest, least_bytes);
  std::optional<Needs> least;
  // A call that does not block runs every schedule on the executor's own protocol.
  for (const Decision& candidate : candidates_for({longest, budget_, choice, false})) {
    const std::optional<ExportedPlan> exported = measure(candidate, samples, budget_);
    if (!exported) continue;
    const Needs needs{std::max(exported->needs.step_width, limits_.step_width),
                      std::max(exported->needs.scratch_bytes, limits_.scratch_bytes)};
    if (needs.step_width == limits_.step_width && needs.scratch_bytes == limits_.scratch_bytes) {
      return *exported;
    }
    if (!least || std::pair(needs.step_width, needs.scratch_bytes) <
                      std::pair(least->step_width, least->scratch_bytes)) {
      least = needs;
    }
  }
  std::string call(op_name(longest.op));
  if (longest.bytes > 0) call += " of " + std::to_string(longest.bytes) + " bytes";
  if (!least) throw UsageError("no plan for the " + call + " serves every root and shorter calls");
  throw UsageError("the " + call + " needs --step-width " + std::to_string(least->step_width) +
                   " and --arena " + std::to_string(least->scratch_bytes));
}

}  // namespace tilecast::cli
