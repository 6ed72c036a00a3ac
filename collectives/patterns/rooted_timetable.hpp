// The transfers of a broadcast or a reduce on packed trees that share no link.
//
// Where a tree runs straight on and the links of the other direction are free, a chunk may skip
// some cores and be forwarded back to them. No link carries it twice, and a chain of n cores
// becomes about sqrt(2 n) deep.
//
//   0 -----------> 3 ------> 5 -> 6
//        1 <- 2 <- 3    4 <- 5
#pragma once

#include <cstddef>

#include "collectives/patterns/forest.hpp"
#include "collectives/patterns/tree_packing.hpp"

namespace tilecast::collectives {

/// Fills in all of `forest` but its lists of children.
void time_rooted_trees(const TreePacking& packing, bool skips, Forest& forest, base::Arena& arena);

/// What that takes of the arena.
std::size_t rooted_timetable_bytes(const Group& group);

}  // namespace tilecast::collectives
