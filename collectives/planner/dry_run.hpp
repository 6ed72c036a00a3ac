// Times a plan on a chip with DMA by going through every core's chunks as the executor would, with
// no data. It sees each wait for a link or for credit, and takes far longer than the cost model.
#pragma once

#include <cstddef>
#include <optional>

#include "collectives/schedule/schedule.hpp"
#include "mpb/port/costs.hpp"

namespace tilecast::collectives {

/// True if the job is small enough, and DMA moves its data between memories on the tiles.
bool has_dry_runs(const Problem& problem, const BufferBudget& budget);

/// The time of the plan's second call in a row, in place. It stops early with some time above
/// `limit`. Each chunk that it sends or receives takes one of `allowance`. Empty if that runs out,
/// or if the plan does not run on cells and slots alone.
std::optional<mpb::Picoseconds> dry_run(const Problem& problem, const BufferBudget& budget,
                                        const Plan& plan, mpb::Picoseconds limit,
                                        std::size_t& allowance);

}  // namespace tilecast::collectives
