// Times a plan of any length with dry runs of a bounded length.
#pragma once

#include <cstddef>
#include <cstdint>

#include "collectives/planner/dry/dry_run.hpp"

namespace tilecast::collectives {

/// A short plan is run whole. Of a long one, two calls with fewer chunks are run, or else some of
/// its steps, and its time is extrapolated. `limit` and `most_effort` are as in `DryOptions`.
DryOutcome dry_estimate(const Problem& problem, const BufferBudget& budget, const Plan& plan,
                        mpb::Picoseconds limit, std::size_t most_effort);

/// About how many chunks all cores together send.
std::uint64_t chunks_of(const Problem& problem, const Plan& plan);
/// True if the plan is too long to be run whole.
bool is_extrapolated(const Problem& problem, const Plan& plan);

}  // namespace tilecast::collectives
