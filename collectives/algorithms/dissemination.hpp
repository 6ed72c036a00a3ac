// The dissemination barrier with radix k: in round j a core signals those i * k^j ahead of it, for
// i = 1..k-1, and awaits those as far behind. k = P is flat: one round, in which all await all.
// Hensgen, Finkel, Manber: Two algorithms for barrier synchronization, 1988. ceil(log_k P) rounds.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::dissemination {

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  return {.steps = to_size(ceil_log(problem.size(), parameters.radix())),
          .in_lanes = std::min(parameters.radix(), problem.size()) - 1};
}

inline void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
                 Step& step) {
  const int size = problem.size();
  const int stride = power(parameters.radix(), static_cast<int>(index));
  for (int i = 1; i < parameters.radix() && i * stride < size; ++i) {
    step.signal(wrap(rank + i * stride, size), i - 1);
    step.await(wrap(rank - i * stride, size), i - 1);
  }
}

/// For each number of rounds, the least radix that needs no more.
inline void add_candidates(const Problem& problem, const BufferBudget& /*budget*/,
                           Candidates& candidates) {
  for (int rounds = ceil_log(problem.size(), 2); rounds > 0; --rounds) {
    candidates.add({.values = {ceil_root(problem.size(), rounds)}});
  }
}

inline constexpr auto declared = std::to_array({Parameter{"k", 2, max_fan}});

inline constexpr Algorithm algorithm{.name = "dissemination",
                                     .serves = ops(Op::barrier),
                                     .shape = shape,
                                     .step = step,
                                     .add_candidates = add_candidates,
                                     .parameters = declared};

}  // namespace tilecast::collectives::dissemination
