// How rccerun tells a job's cores what its host file said.
#pragma once

namespace tilecast::rcce {

/// The ids by rank, with spaces between. Without it, a core's id is its rank.
inline constexpr const char* core_ids_variable = "TILECAST_RCCE_CORES";

/// RCCE refuses a larger job, since its tables by core have this length.
inline constexpr int max_cores = 16384;

}  // namespace tilecast::rcce
