#include "collectives/planner/fit.hpp"

#include <algorithm>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives {
namespace {

enum class Verdict : std::uint8_t { fits, lacks_scratch, unfit };

Verdict judge(const Schedule& schedule, Problem problem, std::size_t bytes,
              const BufferBudget& budget) {
  problem.bytes = bytes;
  const Shape shape = schedule.shape(problem);
  if (shape.order < problem.order) return Verdict::unfit;
  if (schedule.protocol == Protocol::slots && shape.longest > 0) {
    const std::size_t chunk = std::min(schedule.parameters.chunk, shape.longest);
    if (depth_of(problem, budget, shape, chunk) == 0) return Verdict::unfit;
  }
  return shape.scratch_bytes <= budget.scratch_bytes ? Verdict::fits : Verdict::lacks_scratch;
}

}  // namespace

std::size_t grain_of(const Problem& problem) {
  return combines(problem.op) && problem.size() > 1 ? problem.element_bytes : 1;
}

std::size_t longest_chunk(const Problem& problem, const BufferBudget& budget, const Shape& shape,
                          int depth) {
  const std::size_t line = problem.group->chip->line_bytes;
  const std::size_t slots = to_size(budget.lanes(shape) * depth);
  const std::size_t slot = slots <= budget.cells ? budget.slot_bytes / line / slots * line : 0;
  const std::size_t bytes = std::max<std::size_t>(slot, budget.inline_bytes);
  return bytes - bytes % grain_of(problem);
}

int depth_of(const Problem& problem, const BufferBudget& budget, const Shape& shape,
             std::size_t chunk) {
  const std::size_t line = problem.group->chip->line_bytes;
  std::size_t berths = budget.cells;
  if (chunk > budget.inline_bytes) {
    berths = std::min(berths, budget.slot_bytes / line / ceil_div(chunk, line));
  }
  return static_cast<int>(berths) / budget.lanes(shape);
}

bool fit(Plan& plan, const Problem& problem, const BufferBudget& budget) {
  if (!is_elementwise(problem.op)) {
    return judge(plan.schedule, problem, problem.bytes, budget) == Verdict::fits;
  }
  const std::size_t grain = grain_of(problem);
  for (;;) {
    const bool cut = plan.segment_bytes != 0 && plan.segment_bytes < problem.bytes;
    const std::size_t segment = cut ? plan.segment_bytes : problem.bytes;
    const std::size_t rest = cut ? problem.bytes % segment : 0;
    Verdict verdict = judge(plan.schedule, problem, segment, budget);
    if (verdict == Verdict::fits && rest > 0) verdict = judge(plan.schedule, problem, rest, budget);
    if (verdict != Verdict::lacks_scratch || segment <= grain) return verdict == Verdict::fits;
    plan.segment_bytes = ceil_div<std::size_t>(segment / grain, 2) * grain;
  }
}

}  // namespace tilecast::collectives
