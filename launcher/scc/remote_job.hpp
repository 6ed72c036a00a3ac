// Starts a job on a real SCC, where each core is a Linux host of its own, named rck00 to rck47.
#pragma once

#include <string>
#include <vector>

#include "launcher/processes/machine.hpp"

namespace tilecast::launcher {

struct RemoteJob {
  /// Such as "ssh -l root", split at spaces. It is called with a host and one shell command.
  std::string shell;
  std::vector<int> ids;  ///< The chip's core numbers, by rank, in ascending order.
  double gigahertz = 0.533;
  std::vector<std::string> command;  ///< Run in a folder of the same name as the current one.
};

/// As `launch`.
[[nodiscard]] JobResult launch_on_scc(const RemoteJob& job);

}  // namespace tilecast::launcher
