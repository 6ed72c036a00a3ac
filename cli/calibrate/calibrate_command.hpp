// `tilecast calibrate`: fits a chip file to the timings of a port.
#pragma once

#include "cli/command/command.hpp"

namespace tilecast::cli {

int calibrate_command(CommandLine& line);

}  // namespace tilecast::cli
