// `tilecast export-plans`: plans the collectives of a port's small configuration.
#pragma once

#include "cli/command/command.hpp"

namespace tilecast::cli {

int export_plans_command(CommandLine& line);

}  // namespace tilecast::cli
