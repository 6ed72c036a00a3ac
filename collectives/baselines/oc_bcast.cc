#include "collectives/baselines/oc_bcast.hpp"

#include <cstdint>

namespace tilecast::collectives {
namespace {

/// Leaves in `step` the first of a rank's steps that is `wanted`; false if there is none.
template <class Wanted>
bool find_step(const Task& task, int rank, Step& step, Wanted wanted) {
  const Schedule& schedule = task.plan.schedule;
  Problem first_chunk = task.problem;
  first_chunk.bytes = std::min(first_chunk.bytes, schedule.parameters.chunk);
  const std::size_t steps = schedule.shape(first_chunk).steps;
  for (std::size_t index = 0; index < steps; index = std::max(step.next(), index + 1)) {
    schedule.step(first_chunk, rank, index, step);
    if (wanted(step)) return true;
  }
  return false;
}

bool has_sends(const Step& step) { return !step.sends().empty(); }
bool has_receives(const Step& step) { return !step.receives().empty(); }

}  // namespace

TreeNode::Pair::Pair(std::span<const Send> children, std::size_t node) {
  for (std::size_t below = 2 * node + 1; below <= std::min(2 * node + 2, children.size());
       ++below) {
    ranks_[count_++] = children[below - 1].endpoint.peer;
  }
}

TreeNode::TreeNode(const Task& task, int rank, Step& step) {
  if (find_step(task, rank, step, has_sends)) {
    children_ = static_cast<std::uint32_t>(step.sends().size());
    first_children_ = Pair(step.sends(), 0);
  }
  if (!find_step(task, rank, step, has_receives)) return;
  parent_ = step.receives().front().endpoint.peer;
  find_step(task, parent_, step, has_sends);
  while (step.sends()[child_number_++].endpoint.peer != rank) {
  }
  siblings_ = Pair(step.sends(), child_number_);
}

}  // namespace tilecast::collectives
