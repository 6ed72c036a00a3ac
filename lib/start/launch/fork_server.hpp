// Starts the cores of an emulated job as forks of one process that has loaded the program, which
// spares each of them the loading. Core 0 offers that before any of the program's own code has run.
// Until the offer comes, the launcher starts cores as usual, so it never waits for a script or an
// old program.
#pragma once

#include <sys/types.h>

#include <string>

#include "base/files/descriptor.hpp"

namespace tilecast::hosted {

/// What a core has of its own.
struct CoreDescriptors {
  int socket = -1;
  int output = -1;
  int error = -1;
};

/// The launcher's side. The launcher must be a subreaper: the forked cores become its children, and
/// begin to run, when this is destroyed.
class ForkServer {
 public:
  ForkServer();

  /// In core 0's process, before it executes `path`.
  void invite(const std::string& path) const;
  /// It never waits.
  [[nodiscard]] bool is_ready();
  /// As `fork` in the parent: the new process, or -1 and `errno`.
  [[nodiscard]] pid_t fork_core(int core, const CoreDescriptors& descriptors);

 private:
  base::Descriptor socket_;
  base::Descriptor servers_end_;
  bool ready_ = false;
};

/// For a constructor that precedes the program's own. In a process that was invited, it returns
/// once in core 0, and once in each forked core.
void serve_forks_if_invited();

}  // namespace tilecast::hosted
