#include "collectives/planner/one_sided.hpp"

#include <algorithm>

#include "collectives/patterns/blocks.hpp"

namespace tilecast::collectives {

std::optional<Schedule> one_sided_schedule(const Query& query) {
  const Problem& problem = query.problem;
  const Choice& choice = query.choice;
  if (!query.budget.zero_copy || query.budget.pushes || problem.size() == 1 ||
      problem.private_layout)
    return std::nullopt;
  if (choice.parameters.zero_copy != ZeroCopy::on) {
    const std::size_t shortest = shortest_one_sided_transfer(problem.chip());
    const std::size_t transfers = is_elementwise(problem.op) ? to_size(problem.size()) : 1;
    if (problem.bytes < shortest * transfers || choice.algorithm != nullptr ||
        choice.parameters.zero_copy == ZeroCopy::off) {
      return std::nullopt;
    }
  }
  for (const Algorithm* algorithm : query.registry.algorithms(problem.op)) {
    if (!algorithm->one_sided || (algorithm->zero_copy & ops(problem.op)) == 0 ||
        (choice.algorithm != nullptr && choice.algorithm != algorithm)) {
      continue;
    }
    // It needs no slots, so its steps may be as wide as any.
    Parameters parameters = algorithm->with_context(choice.parameters);
    if (parameters.radix() == 0) parameters.values[0] = algorithm->parameters.front().most;
    const Schedule schedule{algorithm->shape, algorithm->step, parameters};
    const Shape shape = schedule.shape(problem);
    if (shape.order >= problem.order && shape.scratch_bytes <= query.budget.scratch_bytes) {
      return schedule;
    }
  }
  return std::nullopt;
}

}  // namespace tilecast::collectives
