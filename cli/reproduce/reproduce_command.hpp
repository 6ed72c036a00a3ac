// `tilecast reproduce`: reruns the headline experiments of the papers that the library implements.
#pragma once

#include "cli/command/command.hpp"

namespace tilecast::cli {

int reproduce_command(CommandLine& line);

}  // namespace tilecast::cli
