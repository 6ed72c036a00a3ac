// The transfers of an allreduce on packed trees that share links. Each transfer gets the first step
// in which its data is there and, in every period, its links are free.
#pragma once

#include <cstddef>

#include "collectives/patterns/forest.hpp"
#include "collectives/patterns/tree_packing.hpp"

namespace tilecast::collectives {

/// Fills in all of `forest` but its lists of children. It must have its period. The earlier trees
/// wait the least.
void time_allreduce(const TreePacking& packing, Forest& forest, base::Arena& arena);

/// What that takes of the arena.
std::size_t allreduce_timetable_bytes(const Group& group, int trees);

}  // namespace tilecast::collectives
