// Alltoall as a round-robin tournament: in each round every core swaps blocks with one partner.
// The block that arrives takes the place of the one that leaves, so it works in place with no
// scratch space. `pairwise` has a step for each of the P - 1 rounds (P, if that is odd); `direct`
// has k rounds in each step.
#pragma once

#include <algorithm>
#include <cstddef>

#include "collectives/algorithms/direct.hpp"
#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::pairwise {

constexpr int rounds(int size) { return size % 2 == 1 ? size : size - 1; }

/// Two ranks are partners if they add up to twice the round, modulo the number of rounds. That
/// leaves rank `round` over: it meets the last rank if P is even, and otherwise sits the round out.
constexpr int partner(int rank, int round, int size) {
  const int circle = rounds(size);
  if (rank == circle) return round;
  if (rank == round) return size > circle ? circle : rank;
  return wrap(2 * round - rank, circle);
}

inline int width(const Problem& problem, const Parameters& parameters) {
  return std::clamp(parameters.radix(), 1, rounds(problem.size()));
}

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  const int k = width(problem, parameters);
  return {.steps = to_size(ceil_div(rounds(problem.size()), k)),
          .longest = problem.bytes,
          .out_lanes = k,
          .in_lanes = k};
}

inline void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
                 Step& step) {
  const auto leaving = [&](int peer) { return block_of(problem, peer).input(); };
  const auto arriving = [&](int peer) { return output_block_of(problem, peer).output(); };
  if (index == 0) step.copy(leaving(rank), arriving(rank));
  const int k = width(problem, parameters);
  const int first = static_cast<int>(index) * k;
  for (int lane = 0; lane < k && first + lane < rounds(problem.size()); ++lane) {
    const int peer = partner(rank, first + lane, problem.size());
    if (peer == rank) continue;
    const Endpoint other{peer, {lane, lane}};
    // With counts, a sender does not know where its block goes.
    const bool puts = problem.op == Op::alltoall;
    step.send(puts ? other.put_at(arriving(rank).offset) : other, leaving(peer));
    step.receive(puts ? other.put_at(arriving(peer).offset) : other, arriving(peer));
  }
}

inline void add_candidates(const Problem& problem, const BufferBudget& budget,
                           Candidates& candidates) {
  const int all = rounds(problem.size());
  candidates.add_radices({all, static_cast<int>(budget.cells), 16, 4}, all);
}

inline constexpr Algorithm algorithm{.name = "pairwise",
                                     .serves = ops(Op::alltoall, Op::alltoallv),
                                     .shape = shape,
                                     .step = step,
                                     .zero_copy = ops(Op::alltoall)};

inline constexpr Algorithm wide{.name = "direct",
                                .serves = ops(Op::alltoall, Op::alltoallv),
                                .shape = shape,
                                .step = step,
                                .add_candidates = add_candidates,
                                .parameters = direct::declared,
                                .zero_copy = ops(Op::alltoall),
                                .one_sided = true};

}  // namespace tilecast::collectives::pairwise
