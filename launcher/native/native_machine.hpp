// This host as the machine of a job: cores on its CPUs, and MPBs in its shared memory.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "launcher/processes/machine.hpp"

namespace tilecast::launcher {

struct NativeOptions {
  int cores = 0;                           ///< 0 for one on each usable CPU.
  std::vector<std::string> settings = {};  ///< Each KEY=VALUE of --set.
  bool shared_heap = false;
  bool profile = false;
};

/// Throws `std::invalid_argument` for wrong options, and another exception if memory is short.
std::unique_ptr<Machine> make_native_machine(const NativeOptions& options);

}  // namespace tilecast::launcher
