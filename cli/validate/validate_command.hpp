// tilecast validate: published measurements of real chips beside the emulator's times.
#pragma once

#include "cli/command/command.hpp"

namespace tilecast::cli {

int validate_command(CommandLine& line);

}  // namespace tilecast::cli
