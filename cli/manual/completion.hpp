// The table from which completion.sh completes a command line.
#pragma once

#include <string>
#include <vector>

#include "cli/command/usage.hpp"

namespace tilecast::cli {

/// The bash function `_tilecast_table`, for the subcommands of tilecast.
std::string completion_table(const std::vector<Usage>& usages);

}  // namespace tilecast::cli
