// An allreduce is a barrier too, since every core's result depends on every core. This makes a
// barrier of an algorithm's schedule for one word, with a signal in the place of each transfer.
#pragma once

#include <cstddef>
#include <cstdint>

#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::barrier_from_allreduce {

inline Problem one_word(const Problem& barrier) {
  return {.op = Op::allreduce,
          .group = barrier.group,
          .bytes = sizeof(std::uint64_t),
          .element_bytes = sizeof(std::uint64_t)};
}

inline const Algorithm& allreduce_of(const Parameters& parameters) {
  return *static_cast<const Algorithm*>(parameters.context);
}

inline Parameters for_allreduce(Parameters parameters) {
  parameters.chunk = 0;
  return allreduce_of(parameters).with_context(parameters);
}

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  const Shape data = allreduce_of(parameters).shape(one_word(problem), for_allreduce(parameters));
  return {.steps = data.steps, .in_lanes = data.in_lanes};
}

inline void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
                 Step& step) {
  allreduce_of(parameters).step(one_word(problem), for_allreduce(parameters), rank, index, step);
  step.drop_data();
}

inline void add_candidates(const Problem& problem, const BufferBudget& budget,
                           Candidates& candidates) {
  const auto add = allreduce_of(candidates.given()).add_candidates;
  if (add != nullptr) add(one_word(problem), budget, candidates);
}

inline base::Text why_unsupported(const Problem& problem, const Parameters& given) {
  const auto why = allreduce_of(given).why_unsupported;
  return why != nullptr ? why(one_word(problem), for_allreduce(given)) : base::Text();
}

/// It has the name and the parameters of `allreduce`, which must outlive it.
constexpr Algorithm barrier(const Algorithm& allreduce, bool for_posted_signals) {
  return {.name = allreduce.name,
          .serves = ops(Op::barrier),
          .shape = shape,
          .step = step,
          .add_candidates = add_candidates,
          .why_unsupported = why_unsupported,
          .parameters = allreduce.parameters,
          .context = &allreduce,
          .for_posted_signals = for_posted_signals};
}

template <const Algorithm& allreduce, bool for_posted_signals = false>
inline constexpr Algorithm algorithm = barrier(allreduce, for_posted_signals);

}  // namespace tilecast::collectives::barrier_from_allreduce
