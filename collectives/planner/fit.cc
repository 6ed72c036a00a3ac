#include "collectives/planner/fit.hpp"

#include <algorithm>
#include <cstdint>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives {
namespace {

enum class Fit : std::uint8_t { fits, lacks_scratch, unfit };

Fit check_fit(const Schedule& schedule, Problem problem, std::size_t bytes,
              const BufferBudget& budget) {
  problem.bytes = bytes;
  const Shape shape = schedule.shape(problem);
  if (shape.order < problem.order) return Fit::unfit;
  if (schedule.protocol == Protocol::slots && shape.longest > 0) {
    const std::size_t chunk = std::min(schedule.parameters.chunk, shape.longest);
    if (depth_of(problem, budget, shape, chunk) == 0) return Fit::unfit;
  }
  return shape.scratch_bytes <= budget.scratch_bytes ? Fit::fits : Fit::lacks_scratch;
}

}  // namespace

std::size_t granularity_of(const Problem& problem) {
  return combines(problem.op) && problem.size() > 1 ? problem.element_bytes : 1;
}

std::size_t longest_chunk(const Problem& problem, const BufferBudget& budget, const Shape& shape,
                          int depth) {
  const std::size_t line = problem.chip().line_bytes;
  const std::size_t slots = to_size(budget.lanes(shape) * depth);
  const std::size_t slot = slots <= budget.cells ? budget.slot_bytes / line / slots * line : 0;
  const std::size_t bytes = std::max<std::size_t>(slot, budget.inline_bytes);
  return bytes - bytes % granularity_of(problem);
}

std::size_t slots_for(const Problem& problem, const BufferBudget& budget, std::size_t chunk) {
  if (chunk <= budget.inline_bytes) return budget.cells;
  const std::size_t line = problem.chip().line_bytes;
  return std::min<std::size_t>(budget.cells, budget.slot_bytes / line / ceil_div(chunk, line));
}

int depth_of(const Problem& problem, const BufferBudget& budget, const Shape& shape,
             std::size_t chunk) {
  return static_cast<int>(slots_for(problem, budget, chunk)) / budget.lanes(shape);
}

bool fit(Plan& plan, const Problem& problem, const BufferBudget& budget) {
  if (!is_elementwise(problem.op)) {
    return check_fit(plan.schedule, problem, problem.bytes, budget) == Fit::fits;
  }
  const std::size_t granularity = granularity_of(problem);
  for (;;) {
    const bool cut = plan.segment_bytes != 0 && plan.segment_bytes < problem.bytes;
    const std::size_t segment = cut ? plan.segment_bytes : problem.bytes;
    const std::size_t rest = cut ? problem.bytes % segment : 0;
    Fit result = check_fit(plan.schedule, problem, segment, budget);
    if (result == Fit::fits && rest > 0) result = check_fit(plan.schedule, problem, rest, budget);
    if (result != Fit::lacks_scratch || segment <= granularity) return result == Fit::fits;
    plan.segment_bytes = ceil_div<std::size_t>(segment / granularity, 2) * granularity;
  }
}

}  // namespace tilecast::collectives
