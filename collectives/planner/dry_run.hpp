// Times a plan on a chip with DMA by going through every core's chunks as the executor would, with
// no data. It sees each wait for a link or for credit, and takes far longer than the cost model.
#pragma once

#include <cstddef>

#include "collectives/planner/dry_cursor.hpp"
#include "collectives/schedule/schedule.hpp"
#include "mpb/port/costs.hpp"

namespace tilecast::collectives {

/// True if the job is small enough, and DMA moves its data between memories on the tiles.
bool has_dry_runs(const Problem& problem, const BufferBudget& budget);
/// True if besides, the plan runs whole, on cells and slots alone.
bool can_dry_run(const Problem& problem, const BufferBudget& budget, const Plan& plan);

struct DryOutcome {
  mpb::Picoseconds time = 0;
  bool complete = false;   ///< False if the allowance ran out.
  std::size_t effort = 0;  ///< One for each chunk sent or received, and for each step computed.
};

struct DryOptions {
  /// It stops at some time above this, which counts as complete.
  mpb::Picoseconds limit = 0;
  std::size_t allowance = 0;  ///< It stops at this effort.
  /// The call stands for a longer one, which gains nothing from the credits of the call before.
  bool is_sample = false;
  StepWindows windows = {};
};

/// Times the plan's second call in a row, in place.
DryOutcome dry_run(const Problem& problem, const BufferBudget& budget, const Plan& plan,
                   const DryOptions& options);

}  // namespace tilecast::collectives
