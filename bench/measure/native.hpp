// Measures a point on this machine, as a job of processes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bench/measure/platform.hpp"
#include "bench/results/results.hpp"

namespace tilecast::bench {

/// The job's processes are this same command, as `tilecast bench CORE_OPTION POINT`.
inline constexpr std::string_view core_option = "--as-core";

/// Throws std::invalid_argument if no job can have the point's cores and settings.
Platform native_platform(const Point& point);

/// Call it in a `Worker`. The time is the median of the repetitions. The paths are absolute.
Row measure_natively(const Point& point, const std::vector<std::string>& plugins);

/// What each of those processes does. Returns its exit status.
int serve_as_core(const std::string& point);

}  // namespace tilecast::bench
