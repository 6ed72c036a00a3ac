// Turns an algorithm's candidates into the schedules that can serve a problem within a budget.
#pragma once

#include "base/memory/inplace_vector.hpp"
#include "base/text/text.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives {

/// Each schedule keeps the given parameters and the problem's order, and has no more lanes than the
/// budget has cells. Every parameter is filled in except the chunk. That is final only if it was
/// given or the protocol is a published one; otherwise it is zero, or the longest worth trying. The
/// planner checks whether slots and scratch space suffice.
class FeasibleSchedules {
 public:
  FeasibleSchedules(const Algorithm& algorithm, const Problem& problem, const BufferBudget& budget,
                    Parameters given = {});

  [[nodiscard]] const Schedule* begin() const { return schedules_.begin(); }
  [[nodiscard]] const Schedule* end() const { return schedules_.end(); }
  [[nodiscard]] bool empty() const { return schedules_.empty(); }

  /// If there are none: a sentence that says why.
  [[nodiscard]] const base::Text& refusal() const { return refusal_; }

 private:
  base::InplaceVector<Schedule, Candidates::capacity> schedules_;
  base::Text refusal_;
};

/// As words that follow the algorithm's name. Empty if it can run the problem zero-copy.
base::Text why_not_zero_copy(const Algorithm& algorithm, const Problem& problem,
                             const BufferBudget& budget);

}  // namespace tilecast::collectives
