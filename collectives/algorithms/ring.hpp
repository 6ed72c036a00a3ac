// The one-port bucket algorithm, the baseline for long vectors: P pieces go round one ring, which
// winds along the mesh. Each phase takes P - 1 steps of one piece, the least that one port allows.
//
// `pipelined-ring` takes one chunk of each piece round the whole ring before it starts on the next.
// A chunk then leaves in the step after it arrives, so a core combines it from one MPB straight
// into another, as in Kohler et al. (Cluster 2012). In its allgather one put may serve the next k
// cores, its reach, so that a core puts only one piece in k.
#pragma once

#include <array>

#include "collectives/patterns/bucket.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::ring {

/// A longer reach saves puts only where readers pull, and makes them read from further away.
inline void add_reaches(const Problem& problem, const BufferBudget& budget,
                        Candidates& candidates) {
  candidates.add({.values = {1}});
  if (budget.pushes || !problem.chip().topology.has_links()) return;
  candidates.add_radices({4, 8}, problem.size() - 1);
}

inline constexpr auto declared = std::to_array({Parameter{"k", 1, max_fan - 1}});

inline constexpr Algorithm algorithm{.name = "ring",
                                     .serves = seven_ops | ops(Op::allgatherv),
                                     .shape = bucket::shape<OneRing>,
                                     .step = bucket::step<OneRing>,
                                     .zero_copy = bucket::zero_copy_ops,
                                     .published = true};

inline constexpr Algorithm pipelined{.name = "pipelined-ring",
                                     .serves = ops(Op::reduce, Op::reduce_scatter),
                                     .shape = bucket::shape<OneRing, true>,
                                     .step = bucket::step<OneRing, true>,
                                     .pipelined = true};

/// For the collectives that end in an allgather.
inline constexpr Algorithm pipelined_with_reach{
    .name = "pipelined-ring",
    .serves = ops(Op::allreduce, Op::allgather, Op::allgatherv),
    .shape = bucket::shape<OneRing, true>,
    .step = bucket::step<OneRing, true>,
    .add_candidates = add_reaches,
    .parameters = declared,
    .pipelined = true,
    .zero_copy = bucket::zero_copy_ops};

}  // namespace tilecast::collectives::ring
