// Reads the options that `tilecast bench` and `tilecast tune` have in common.
#pragma once

#include <cstdint>
#include <vector>

#include "cli/bench/grid.hpp"
#include "cli/command/command.hpp"

namespace tilecast::cli {

/// Reads a list of numbers and ranges, such as 2,8..64.
Reader numbers(std::vector<std::uint64_t>& target, std::uint64_t least, std::uint64_t most);
/// Reads KEY=VALUE, or for a sweep KEY=VALUE,... with ranges among the values.
Reader setting(Grid& grid, bool sweep);

void declare_sizes(CommandLine& line, Grid& grid);

}  // namespace tilecast::cli
