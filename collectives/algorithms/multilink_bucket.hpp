// The multi-link bucket algorithm, for long vectors: the data is cut into 2N slices, and slice
// (d, direction) runs one ring for each dimension, in the order d, d + 1, so that all links of a
// core carry data at once and no two slices share one.
// Chan, van de Geijn, Gropp, Thakur: Collective communication on architectures that support
// simultaneous communication over multiple links, PPoPP 2006. A link carries 1/2N of a ring's
// bytes.
#pragma once

#include <cstddef>

#include "collectives/algorithms/algorithm.hpp"
#include "collectives/algorithms/bucket.hpp"

namespace tilecast::collectives::multilink_bucket {

inline Shape shape(const Problem& problem, const Parameters& /*parameters*/) {
  return bucket::shape<CrossedRings>({problem, 0});
}

inline void step(const Problem& problem, const Parameters& /*parameters*/, int rank,
                 std::size_t index, Step& step) {
  bucket::step<CrossedRings>({problem, 0}, rank, index, step);
}

inline constexpr Algorithm algorithm{
    .name = "multilink-bucket", .shape = shape, .step = step, .published = true};

}  // namespace tilecast::collectives::multilink_bucket
