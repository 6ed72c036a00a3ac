// `tilecast tune`: measures which algorithms are fastest on a chip, and writes a tuning table.
#pragma once

#include "cli/command/command.hpp"

namespace tilecast::cli {

int tune_command(CommandLine& line);

}  // namespace tilecast::cli
