#include "collectives/registry/feasible_schedules.hpp"

#include <algorithm>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"

namespace tilecast::collectives {
namespace {

// On one core every algorithm is the same: a copy, if there is anything to copy.
Shape one_core_shape(const Problem& problem, const Parameters& /*parameters*/) {
  const bool copies =
      problem.op != Op::barrier && problem.op != Op::broadcast && problem.op != Op::exclusive_scan;
  return {.steps = copies ? 1U : 0U, .longest = problem.bytes, .order = Order::fixed};
}

void one_core_step(const Problem& problem, const Parameters& /*parameters*/, int /*rank*/,
                   std::size_t /*index*/, Step& step) {
  const ByteRange block = block_of(problem, 0);
  const bool gathers = problem.op == Op::gatherv || problem.op == Op::allgatherv;
  const ByteRange from = gathers ? block.at(0) : block;
  ByteRange to = gathers ? block : output_block_of(problem, 0);
  to.bytes = from.bytes;  // With counts, the problem's length is only a bound.
  step.copy(from.input(), to.output());
}

/// The longest chunk that a published protocol can fit.
std::size_t published_chunk(const Schedule& schedule, const Problem& problem,
                            const BufferBudget& budget) {
  const std::size_t line = problem.chip().line_bytes;
  const std::size_t lines = budget.whole_bytes / line;
  const std::size_t flags = schedule.flag_lines();
  const std::size_t buffers = schedule.protocol == Protocol::oc_bcast ? 2 : 1;
  const std::size_t bytes = (lines - std::min(lines, flags)) / buffers * line;
  return bytes - bytes % problem.element_bytes;
}

/// Sets the chunk of a published protocol. Returns why none fits, or nothing.
base::Text fit_published(Schedule& schedule, const Problem& problem, const BufferBudget& budget,
                         const Parameters& given) {
  const std::size_t most = published_chunk(schedule, problem, budget);
  if (most == 0 || given.chunk > most) {
    return base::Text("can fit chunks of at most ", most, " bytes in the ", budget.whole_bytes,
                      " bytes of MPB that are free, and needs ",
                      std::max(given.chunk, problem.element_bytes));
  }
  std::size_t& chunk = schedule.parameters.chunk;
  chunk = chunk == 0 ? most : std::min(chunk, most);
  chunk = std::max(chunk - chunk % problem.element_bytes, problem.element_bytes);
  return base::Text();
}

base::Text fit(Schedule& schedule, const Problem& problem, const BufferBudget& budget,
               const Parameters& given) {
  if (schedule.protocol != Protocol::slots) return fit_published(schedule, problem, budget, given);
  const Shape shape = schedule.shape(problem);
  if (shape.order < problem.order) {
    return base::Text(problem.order == Order::fixed
                          ? "does not combine in the fixed order"
                          : "does not keep operands in rank order, as this operator needs",
                      " on ", problem.size(), " cores");
  }
  if (shape.multicasts && !budget.multicasts) return base::Text("needs more free MPB space");
  if (to_size(budget.lanes(shape)) > budget.cells) {
    return base::Text("needs ", budget.lanes(shape),
                      " transfers in flight at once, but the free MPB space allows ", budget.cells);
  }
  return base::Text();
}

}  // namespace

base::Text why_not_zero_copy(const Algorithm& algorithm, const Problem& problem,
                             const BufferBudget& budget) {
  if ((algorithm.zero_copy & ops(problem.op)) == 0) {
    return base::Text("has no zero-copy form of ", op_name(problem.op));
  }
  if (problem.private_layout) return base::Text("cannot be zero-copy with displacements");
  if (!problem.chip().capabilities.zero_copy) {
    return base::Text(
        "cannot be zero-copy on a chip whose cores cannot reach each other's buffers");
  }
  if (!budget.zero_copy) return base::Text("needs more free MPB space to be zero-copy");
  if (budget.pushes || algorithm.one_sided) return base::Text();
  return base::Text("is zero-copy only on a chip with DMA; here 'direct' is");
}

FeasibleSchedules::FeasibleSchedules(const Algorithm& algorithm, const Problem& problem,
                                     const BufferBudget& budget, Parameters given) {
  given = algorithm.with_context(given);
  base::Text reason;
  if (algorithm.why_unsupported != nullptr) reason = algorithm.why_unsupported(problem, given);
  if (reason.empty() && given.zero_copy == ZeroCopy::on) {
    reason = why_not_zero_copy(algorithm, problem, budget);
  }
  if (reason.empty() && problem.size() == 1) {
    schedules_.push_back({one_core_shape, one_core_step, given});
  } else if (reason.empty()) {
    Candidates candidates(given, algorithm.parameters);
    if (algorithm.add_candidates != nullptr) algorithm.add_candidates(problem, budget, candidates);
    if (candidates.all().empty()) candidates.add({});
    for (const Parameters& parameters : candidates.all()) {
      Schedule schedule{algorithm.shape, algorithm.step, parameters, algorithm.protocol};
      reason = fit(schedule, problem, budget, given);
      if (reason.empty()) schedules_.push_back(schedule);
    }
  }
  if (empty()) refusal_ = base::Text('\'', algorithm.name, "' ", reason);
}

}  // namespace tilecast::collectives
