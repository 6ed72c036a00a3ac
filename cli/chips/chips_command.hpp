// tilecast chips: lists the built-in chips, or prints one as a file to edit.
#pragma once

#include "cli/command/command.hpp"

namespace tilecast::cli {

int chips_command(CommandLine& line);

}  // namespace tilecast::cli
