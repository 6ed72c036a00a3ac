// Times a plan of any length with dry runs of a bounded length.
#pragma once

#include <cstddef>

#include "collectives/planner/dry_run.hpp"

namespace tilecast::collectives {

/// A short plan is run whole. Of a long one, two calls with fewer chunks are run, or else some of
/// its steps, and its time is extrapolated. `limit` and `allowance` are as in `DryOptions`.
DryOutcome dry_estimate(const Problem& problem, const BufferBudget& budget, const Plan& plan,
                        mpb::Picoseconds limit, std::size_t allowance);

}  // namespace tilecast::collectives
