// Measures a point of a user's own program, through `tilecast run`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bench/results/results.hpp"

namespace tilecast::bench {

/// In the program's arguments, it stands for the point's size.
inline constexpr std::string_view size_mark = "{size}";

/// Call it in a `Worker`. The time is that of the whole job, and the program's stdout is dropped.
/// `tuning` is the file of a tuning table, if any.
Row measure_program(const Point& point, const std::vector<std::string>& command,
                    const std::string& tuning);

}  // namespace tilecast::bench
