// Prints one core's steps of a schedule.
#pragma once

#include <cstddef>
#include <ostream>

#include "collectives/schedule/schedule.hpp"

namespace tilecast::cli {

/// Prints the first `most` steps in which `rank` has work.
void print_steps(std::ostream& out, const collectives::Schedule& schedule,
                 const collectives::Problem& problem, int rank, int most);

}  // namespace tilecast::cli
