// `tilecast report`: draws benchmark results and the statistics of runs.
#pragma once

#include "cli/command/command.hpp"

namespace tilecast::cli {

int report_command(CommandLine& line);

}  // namespace tilecast::cli
