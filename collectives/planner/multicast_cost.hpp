// Predicts the time of a schedule that multicasts. It has one path, and so needs no profile.
#pragma once

#include "collectives/schedule/schedule.hpp"
#include "mpb/port/costs.hpp"

namespace tilecast::collectives {

mpb::Picoseconds multicast_time(const Problem& problem, const BufferBudget& budget,
                                const Schedule& schedule);

}  // namespace tilecast::collectives
