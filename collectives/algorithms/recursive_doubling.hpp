// Recursive doubling, the baseline of recursive multiplying: in round j each core swaps its partial
// result with the core whose id differs in bit j. With r cores beyond a power of two, the first 2r
// collapse in pairs before and expand after. log2 P steps of n bytes, or floor(log2 P) + 2.
#pragma once

#include "collectives/algorithms/recursive_multiplying.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::recursive_doubling {

inline auto stages(const Problem& problem, const Parameters& /*parameters*/) {
  return recursive_multiplying::doubling_stages(problem.size());
}

inline constexpr Algorithm algorithm{.name = "recursive-doubling",
                                     .serves = ops(Op::allreduce),
                                     .shape = recursive_multiplying::shape<stages>,
                                     .step = recursive_multiplying::step<stages>,
                                     .why_unsupported = recursive_multiplying::why_unsupported,
                                     .published = true};

}  // namespace tilecast::collectives::recursive_doubling
