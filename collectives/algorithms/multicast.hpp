// The network copies the root's chunks to every core, so the data leaves the root once and no core
// forwards it. A barrier counts the arrivals with atomic additions at rank 0, and then multicasts
// the release. The time to reserve a path to the farthest core, and n bytes over one link.
#pragma once

#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::multicast {

inline Shape shape(const Problem& problem, const Parameters& /*parameters*/) {
  return {
      .steps = problem.op == Op::barrier ? 2U : 1U, .longest = problem.bytes, .multicasts = true};
}

inline void step(const Problem& problem, const Parameters& /*parameters*/, int rank,
                 std::size_t index, Step& step) {
  const bool is_root = rank == problem.root;
  const int peer = is_root ? everyone : problem.root;
  if (problem.op == Op::barrier) {
    const bool arriving = index == 0;
    return arriving == is_root ? step.await(peer) : step.signal(peer);
  }
  const Block data = whole(problem).output();
  is_root ? step.send({peer}, data) : step.receive({peer}, data);
}

inline base::Text why_unsupported(const Problem& problem, const Parameters& /*given*/) {
  const mpb::Capabilities& capabilities = problem.chip().capabilities;
  if (!capabilities.multicast || !capabilities.atomics) {
    return base::Text("needs a chip with DMA, multicast and atomics");
  }
  if (problem.group->multicast_tiles) return base::Text();
  return base::Text("needs a team whose rectangle of tiles holds no other core of the job");
}

inline constexpr Algorithm algorithm{.name = "multicast",
                                     .serves = ops(Op::barrier, Op::broadcast),
                                     .shape = shape,
                                     .step = step,
                                     .why_unsupported = why_unsupported};

}  // namespace tilecast::collectives::multicast
