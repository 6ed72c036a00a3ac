// tilecast run: starts a program as the cores of a job, natively or on an emulated chip.
#pragma once

#include "cli/command/command.hpp"

namespace tilecast::cli {

int run_command(CommandLine& line);

}  // namespace tilecast::cli
