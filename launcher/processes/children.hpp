// The processes of a job: the cores, and whatever they leave behind, which the launcher adopts.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "launcher/processes/signals.hpp"

namespace tilecast::launcher {

class Children {
 public:
  struct Exit {
    int core = 0;
    int wait_status = 0;
  };

  explicit Children(Signals& signals);
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;
  /// Kills those that are left.
  ~Children();

  /// Runs `body` in a new process, which dies with this one. It must not return.
  void spawn(int core, const std::function<void()>& body);
  /// For a core that another process has forked, and will leave to this one. Throws for -1, with
  /// `errno` as the cause.
  void add(int core, pid_t process);
  /// False in some sandboxes.
  [[nodiscard]] static bool adopts_orphans();
  /// A core that has ended, if there is one. It never waits.
  std::optional<Exit> reap();
  [[nodiscard]] bool any_core_left() const { return !cores_.empty(); }

  /// Sends `signal`, unless it is 0, and SIGKILL half a second later. Returns when all have gone.
  void end(int signal);

 private:
  [[nodiscard]] std::set<pid_t> remaining();

  Signals& signals_;
  std::map<pid_t, int> cores_;
  std::set<pid_t> unrelated_;  ///< Children from before the job, such as a shell's `>(tee log)`.
};

}  // namespace tilecast::launcher
