// Times a plan on a chip with DMA by going through every core's chunks as the executor would, with
// no data. It sees each wait for a link or for credit, and takes far longer than the cost model.
#pragma once

#include <cstddef>

#include "collectives/schedule/schedule.hpp"
#include "mpb/port/costs.hpp"

namespace tilecast::collectives {

/// True if the job is small enough, and DMA moves its data between memories on the tiles.
bool has_dry_runs(const Problem& problem, const BufferBudget& budget);

struct DryOutcome {
  mpb::Picoseconds time = 0;
  /// False if the allowance ran out, or if the plan does not run on cells and slots alone.
  bool complete = false;
  std::size_t effort = 0;  ///< One for each chunk sent or received, and for each step computed.
};

/// Times the plan's second call in a row, in place. It stops at some time above `limit`, which
/// counts as complete, or once its effort reaches `allowance`.
DryOutcome dry_run(const Problem& problem, const BufferBudget& budget, const Plan& plan,
                   mpb::Picoseconds limit, std::size_t allowance);

}  // namespace tilecast::collectives
