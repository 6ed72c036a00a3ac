// OC-Bcast: the k children of a core get each chunk from its MPB in parallel, into their own, so
// that off-chip memory stays off the critical path. `Protocol::oc_bcast` supplies the binary
// notification trees, the done flags and the two buffers.
// Petrović, Shahmirzadi, Ropars, Schiper: High-performance RMA-based broadcast on the Intel SCC,
// SPAA 2012. About log_k P + n / chunk steps, in which each core moves n bytes in and n out.
#pragma once

#include <array>
#include <cstddef>

#include "collectives/patterns/kary_tree.hpp"
#include "collectives/patterns/pipelined_tree.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::oc {

inline constexpr int default_k = 7;
inline constexpr std::size_t default_chunk_lines = 96;

inline void add_candidates(const Problem& problem, const BufferBudget& /*budget*/,
                           Candidates& candidates) {
  candidates.add({.chunk = default_chunk_lines * problem.chip().line_bytes, .values = {default_k}});
}

inline constexpr auto declared = std::to_array({Parameter{"k", 1, max_fan}});

inline constexpr Algorithm algorithm{.name = "oc",
                                     .serves = ops(Op::broadcast),
                                     .shape = pipelined_tree::shape<KaryTree<RankOrder>>,
                                     .step = pipelined_tree::step<KaryTree<RankOrder>>,
                                     .add_candidates = add_candidates,
                                     .parameters = declared,
                                     .protocol = Protocol::oc_bcast,
                                     .pipelined = true,
                                     .published = true};

}  // namespace tilecast::collectives::oc
