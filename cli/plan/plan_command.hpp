// `tilecast plan`: shows how the planner decides, without running anything.
#pragma once

#include "cli/command/command.hpp"

namespace tilecast::cli {

int plan_command(CommandLine& line);

}  // namespace tilecast::cli
