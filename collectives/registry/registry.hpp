// The table of algorithms, and the schedules that a row offers for a problem.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "base/text/text.hpp"
#include "collectives/schedule/algorithm.hpp"
#include "collectives/schedule/schedule.hpp"

namespace tilecast::collectives {

/// The rows of one collective.
std::span<const Algorithm> algorithms(Op op);

/// Null if the collective has no algorithm of that name.
const Algorithm* find_algorithm(Op op, std::string_view name);

/// The schedules of one algorithm that are worth trying: a handful at most. Each keeps the
/// parameters that were given, keeps the problem's order, and has no more lanes than the room has
/// cells. Every parameter is filled in but the chunk, which is settled only if it was given or the
/// protocol is a published one; else it is open, or the longest that is worth trying. Whether slots
/// and scratch space suffice is for the planner to see.
class Variants {
 public:
  Variants(const Algorithm& algorithm, const Problem& problem, const BufferBudget& budget,
           const Parameters& given = {});

  [[nodiscard]] const Schedule* begin() const { return schedules_.data(); }
  [[nodiscard]] const Schedule* end() const { return schedules_.data() + count_; }
  [[nodiscard]] bool empty() const { return count_ == 0; }
  /// If there are none: a sentence that says why.
  [[nodiscard]] const base::Text& refusal() const { return refusal_; }

 private:
  std::size_t count_ = 0;
  std::array<Schedule, Candidates::capacity> schedules_;
  base::Text refusal_;
};

}  // namespace tilecast::collectives
