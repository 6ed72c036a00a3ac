// Tells the user where a job will not follow its tuning table.
#pragma once

#include "cli/planning/plan_target.hpp"
#include "cli/tuning/table.hpp"

namespace tilecast::cli {

/// Writes one warning to stderr if the table has no entries for the job's core count, or some that
/// cannot run in it.
void warn_of_unused_entries(const TuningTable& table, const PlanTarget& job);

}  // namespace tilecast::cli
