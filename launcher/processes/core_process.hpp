// How a new process becomes a core: its program, descriptors, limits and environment.
#pragma once

#include <string>
#include <vector>

#include "lib/start/launch/launch_info.hpp"

namespace tilecast::launcher {

/// The file that `name` stands for: in PATH, or else in the working directory. Throws
/// `std::invalid_argument` if there is none, or if it cannot be run.
std::string find_program(const std::string& name);

struct CoreProcess {
  std::string path;
  std::vector<std::string> arguments;
  hosted::LaunchInfo info;
  int input = 0;
  int output = 1;
  int error = 2;
};

/// Runs in the new process. If the program cannot start, it sends the launcher an `AbortMessage`.
[[noreturn]] void exec_core(CoreProcess core);

}  // namespace tilecast::launcher
