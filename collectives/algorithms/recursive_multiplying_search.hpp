// Finds the best schedule of recursive multiplying under its paper's model, in which a stage costs
// one latency, and an overhead for each message of its busiest core.
#pragma once

#include "collectives/algorithms/recursive_multiplying_stages.hpp"
#include "collectives/patterns/message_costs.hpp"
#include "collectives/schedule/step.hpp"

namespace tilecast::collectives::recursive_multiplying {

struct StageCosts {
  mpb::Picoseconds latency = 0;
  mpb::Picoseconds message = 1;
};

struct StageLimits {
  int arrivals = max_fan;  ///< The most messages that one core may receive in a stage.
  bool in_order = false;   ///< Operands must stay in rank order.
};

mpb::Picoseconds stages_time(const Stages& stages, const StageCosts& costs);

/// The best of all schedules in which at least half of the cores multiply, and the others either
/// collapse in pairs or merge.
Stages best_stages(int cores, const StageCosts& costs, const StageLimits& limits = {});

}  // namespace tilecast::collectives::recursive_multiplying
