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

/// The ranks below `node` in the notification tree, whose root, node 0, is the children's parent.
base::InplaceVector<int, 2> notified_by(std::size_t node, std::span<const Send> children) {
  base::InplaceVector<int, 2> ranks;
  for (const std::size_t below : {2 * node + 1, 2 * node + 2}) {
    if (below <= children.size()) ranks.push_back(children[below - 1].endpoint.peer);
  }
  return ranks;
}

}  // namespace

TreeNode::TreeNode(const Task& task, int rank, Step& step) {
  if (find_step(task, rank, step, has_sends)) {
    children = static_cast<std::uint32_t>(step.sends().size());
    children_to_notify = notified_by(0, step.sends());
  }
  if (!find_step(task, rank, step, has_receives)) return;
  parent = step.receives().front().endpoint.peer;
  find_step(task, parent, step, has_sends);
  child_number = 1;
  while (step.sends()[child_number - 1].endpoint.peer != rank) ++child_number;
  siblings_to_notify = notified_by(child_number, step.sends());
}

}  // namespace tilecast::collectives
