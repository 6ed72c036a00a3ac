// `tilecast verify`: runs algorithms with symbols in place of data, and says what is wrong.
#pragma once

#include "cli/command/command.hpp"

namespace tilecast::cli {

int verify_command(CommandLine& line);

}  // namespace tilecast::cli
