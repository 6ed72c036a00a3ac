// A team as its offload engines see it: the same chip, with slower processors.
#pragma once

#include <initializer_list>

#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives {

/// The same call at the engines' costs. It points into itself.
class OffloadedProblem {
 public:
  explicit OffloadedProblem(const Problem& problem)
      : chip_(problem.chip()), group_(*problem.group), problem_(problem) {
    group_.chip = &chip_;
    problem_.group = &group_;
    mpb::Costs& costs = chip_.costs;
    const auto [issue, integers, floats] = costs.offload;
    for (mpb::Picoseconds* cost :
         {&costs.issue, &costs.local_issue, &costs.turn, &costs.setup, &costs.packets.read_issue}) {
      *cost *= issue;
    }
    costs.combine_integers *= integers;
    costs.combine_floats *= floats;
    costs.combine_cycle *= problem.arithmetic == mpb::Arithmetic::floating ? floats : integers;
  }
  OffloadedProblem(const OffloadedProblem&) = delete;
  OffloadedProblem& operator=(const OffloadedProblem&) = delete;
  ~OffloadedProblem() = default;

  [[nodiscard]] const Problem& problem() const { return problem_; }

 private:
  mpb::Chip chip_;
  Group group_;
  Problem problem_;
};

}  // namespace tilecast::collectives
