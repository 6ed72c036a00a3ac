// Measures a point of a user's own program, through `tilecast run`.
#pragma once

#include "bench/results/results.hpp"
#include "cli/bench/program.hpp"

namespace tilecast::cli {

/// Call it in a `bench::Worker`, since it takes over stdout.
bench::Row measure_program(const bench::Point& point, const Program& program);

}  // namespace tilecast::cli
