// tilecast run: starts a program as the cores of a job, natively or on an emulated chip.
#pragma once

#include <string>
#include <vector>

#include "cli/command/command.hpp"

namespace tilecast::cli {

int run_command(CommandLine& line);

/// Throws for the words after `tilecast run` if it cannot read them.
void check_run_options(const std::vector<std::string>& words);

}  // namespace tilecast::cli
