// The launcher's own limit on open files, which must grow with the job.
#pragma once

#include <sys/resource.h>

#include <stdexcept>
#include <string>

namespace tilecast::launcher {

/// Raises the soft limit while it lives. Throws if the hard limit is too low for so many processes.
class OpenFileLimit {
 public:
  explicit OpenFileLimit(int processes) {
    // Each process has two pipes and a socket. The rest is for inherited files and the launcher's
    // own.
    const rlim_t needed = 3 * static_cast<rlim_t>(processes) + 32;
    getrlimit(RLIMIT_NOFILE, &earlier_);
    if (earlier_.rlim_max < needed) {
      throw std::runtime_error(std::to_string(processes) + " cores need " + std::to_string(needed) +
                               " open files, but the limit is " +
                               std::to_string(earlier_.rlim_max) + "; raise it with ulimit -n");
    }
    const rlimit all = {.rlim_cur = earlier_.rlim_max, .rlim_max = earlier_.rlim_max};
    setrlimit(RLIMIT_NOFILE, &all);
  }
  OpenFileLimit(const OpenFileLimit&) = delete;
  OpenFileLimit& operator=(const OpenFileLimit&) = delete;
  ~OpenFileLimit() { restore(); }

  void restore() const { setrlimit(RLIMIT_NOFILE, &earlier_); }

 private:
  rlimit earlier_ = {};
};

}  // namespace tilecast::launcher
