// What a team's buffer budget allows: how long a schedule's chunks and segments may be.
#pragma once

#include <cstddef>

#include "collectives/schedule/schedule.hpp"

namespace tilecast::collectives {

/// The longest chunk, in whole elements, of which each lane can have `depth` in flight; zero if
/// there is none. A chunk that fits a cell needs no slot, and is allowed at any depth.
std::size_t longest_chunk(const Problem& problem, const BufferBudget& budget, const Shape& shape,
                          int depth);

/// How many such chunks all lanes together can have in flight.
std::size_t slots_for(const Problem& problem, const BufferBudget& budget, std::size_t chunk);

/// How many chunks each lane can have in flight.
int depth_of(const Problem& problem, const BufferBudget& budget, const Shape& shape,
             std::size_t chunk);

/// True if the plan can run, after cutting a vector into segments if its scratch space demands it.
/// The plan's segments may only get shorter.
bool fit(Plan& plan, const Problem& problem, const BufferBudget& budget);

/// Chunks hold whole multiples of this.
std::size_t granularity_of(const Problem& problem);

}  // namespace tilecast::collectives
