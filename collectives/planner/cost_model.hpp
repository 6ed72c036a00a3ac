// Predicts a plan's time from its profile and the chip's costs. docs/planner.md explains how.
#pragma once

#include <cstdint>

#include "collectives/planner/profile.hpp"
#include "collectives/schedule/schedule.hpp"
#include "mpb/port/costs.hpp"

namespace tilecast::collectives {

/// Longer than every prediction.
inline constexpr mpb::Picoseconds forever = INT64_MAX;

struct Estimate {
  mpb::Picoseconds time = 0;
  /// The part of the time in which cores and links are busy, which shorter chunks would only add
  /// to. Zero if shorter chunks might lessen it, by fitting a cache or by leaving a spare slot.
  mpb::Picoseconds work = 0;
  /// If it is a pipeline over several links at once, the part of `time` that its first pass takes.
  mpb::Picoseconds first_pass = 0;
};

Estimate predict(const Problem& problem, const BufferBudget& budget, const Plan& plan,
                 const ScheduleProfile& profile);

}  // namespace tilecast::collectives
