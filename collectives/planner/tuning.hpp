// Looks a call up in a tuning table. docs/tuning.md gives the rules.
#pragma once

#include "collectives/planner/search.hpp"

namespace tilecast::collectives {

/// What `query.choice.tuned` stands for in this call: the spec of its size, or else what the specs
/// of the next smaller and the next larger size agree on, or else plain `auto`.
Choice tuned_choice(const Query& query);

}  // namespace tilecast::collectives
