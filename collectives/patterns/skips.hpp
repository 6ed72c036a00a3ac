// Makes packed trees shallower. Where a tree runs straight on and the links of the other direction
// are free, a chunk skips some cores and is forwarded back to them. See skip_chain.hpp.
#pragma once

#include "collectives/patterns/forest.hpp"
#include "collectives/patterns/tree_packing.hpp"

namespace tilecast::collectives {

/// Changes the parents and hints of `forest`, which has the packing's trees, and keeps the
/// packing's orders, loads and fans up to date. Each tree gets the least height that skips allow,
/// and no core gets more than `most_children` in all trees through them.
void add_skips(const TreePacking& packing, int most_children, const Forest& forest,
               base::Arena& arena);

/// What `add_skips` takes of the arena.
inline std::size_t skips_bytes(const Group& group) {
  return 8 * sizeof(int) * to_size(group.size) + arena_overhead;
}

}  // namespace tilecast::collectives
