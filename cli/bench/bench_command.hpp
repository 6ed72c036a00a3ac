// `tilecast bench`: times operations, or a program, over a grid of points.
#pragma once

#include "cli/command/command.hpp"

namespace tilecast::cli {

int bench_command(CommandLine& line);

}  // namespace tilecast::cli
