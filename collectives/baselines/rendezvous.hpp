// Runs a schedule as RCCE's collectives run: over its blocking send and receive.
#pragma once

#include <algorithm>
#include <cstddef>

#include "collectives/schedule/task.hpp"
#include "rma/baselines/rendezvous.hpp"

namespace tilecast::collectives {

/// `step` is working space. A core cannot send and receive at once, so where a step has both, even
/// ranks send first and odd ranks receive first, which keeps a ring from deadlocking.
template <mpb::Port P>
void run_over_rendezvous(P& port, const rma::WaitMode& mode, const Task& task, int rank,
                         rma::Extent lines, Step& step) {
  const Schedule& schedule = task.plan.schedule;
  const Group& group = *task.problem.group;
  rma::Rendezvous<P> protocol(port, lines, mode);
  const auto send = [&] {
    for (const Send& out : step.sends()) {
      protocol.send(group.core(out.endpoint.peer), {task.buffers.at(out.block), out.block.bytes});
    }
  };

  const std::size_t steps = schedule.shape(task.problem).steps;
  for (std::size_t index = 0; index < steps; index = std::max(step.next(), index + 1)) {
    schedule.step(task.problem, rank, index, step);
    if (rank % 2 == 0) send();
    for (const Receive& in : step.receives()) {
      protocol.receive(group.core(in.endpoint.peer), {task.buffers.at(in.into), in.into.bytes});
    }
    if (rank % 2 != 0) send();
  }
}

}  // namespace tilecast::collectives
