#include "collectives/shortcuts.hpp"

#include <algorithm>

namespace tilecast::collectives {

bool Shortcut::keep(const Step& step) {
  const std::span<const Send> sends = step.sends();
  const std::span<const Receive> receives = step.receives();
  send_count_ = sends.size();
  receive_count_ = receives.size();
  if (longest_ == 0) {
    std::transform(receives.begin(), receives.end(), awaited_.begin(),
                   [](const Receive& receive) { return receive.route.peer; });
    return true;
  }
  const bool one_offer =
      sends.empty() || sends.front().route.lanes.out == sends.back().route.lanes.out;
  if (!one_offer || std::max(send_count_, receive_count_) > most_transfers) return false;
  std::copy(sends.begin(), sends.end(), sends_.begin());
  std::copy(receives.begin(), receives.end(), receives_.begin());
  return true;
}

void Shortcut::record(const Task& task, int rank, Step& step) {
  const Problem& problem = task.problem;
  signature_ = Signature(problem);
  bytes_ = problem.bytes;
  hears_from_all_ = hears_from_all(problem, rank);
  positions_ = 0;
  send_count_ = receive_count_ = 0;

  constexpr std::size_t most_steps = 8;  // So that looking costs little where it finds nothing.
  const Schedule& schedule = task.plan.schedule;
  const Shape shape = schedule.shape(problem, schedule.parameters);
  if (task.plan.segment_bytes != 0 || !problem.offsets.empty() || shape.steps > most_steps ||
      shape.longest > schedule.parameters.chunk) {
    return;
  }
  longest_ = shape.longest;
  const auto lanes = static_cast<std::uint32_t>(shape.longest == 0 ? 1 : shape.out_lanes);
  for (std::size_t index = 0; index < shape.steps; index = std::max(step.next(), index + 1)) {
    step.begin(index);
    schedule.step(problem, schedule.parameters, rank, index, step);
    if (step.sends().empty() && step.receives().empty()) continue;
    if (send_count_ + receive_count_ > 0 || !keep(step)) return;
    start_ = static_cast<std::uint32_t>(index) * lanes;
  }
  positions_ = static_cast<std::uint32_t>(shape.steps) * lanes;
}

}  // namespace tilecast::collectives
