// Finds out, from outside, what the cores of a native job wait for, and whether it can still come.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mpb/report/poll_watcher.hpp"
#include "mpb/report/wait_report.hpp"
#include "mpb/shm/shared_state.hpp"

namespace tilecast::mpb::shm {

class DeadlockDetector {
 public:
  explicit DeadlockDetector(const SharedState& shared_state);

  /// The core will write nothing more, though it may never have left the job, or joined it.
  void exited(int core);

  /// Such as "waits in barrier (app.cc:12) for core 3, which has not come". It follows the
  /// core's name in a report.
  [[nodiscard]] std::string activity(int core) const;

  /// Such as "core 3 has exited, but core 0 waits in ...", if some core waits for nothing but
  /// cores that have gone.
  [[nodiscard]] std::optional<std::string> wait_for_exited() const;
  /// True if some core sleeps, and each of the others sleeps too or has gone. It is never true of a
  /// job that could go on. A core that polls is not asleep.
  [[nodiscard]] bool deadlocked() const;
  /// The same question where some cores poll. It needs some tens of calls a second.
  [[nodiscard]] PollWatcher::Verdict watch_polls();

 private:
  struct Wait;

  [[nodiscard]] bool gone(int core) const;
  [[nodiscard]] std::string how_gone(int core) const;
  [[nodiscard]] std::optional<Wait> observe(int core) const;
  [[nodiscard]] bool still_blocked(int core, const Wait& wait) const;
  [[nodiscard]] std::vector<int> possible_writers(int core, const Wait& wait) const;
  [[nodiscard]] std::string describe_flags(int core, const Wait& wait) const;
  [[nodiscard]] JobLogs logs() const;
  [[nodiscard]] std::string describe(int core, const Wait& wait) const;

  const SharedState& shared_state_;
  std::vector<bool> exited_;
  PollWatcher polls_;
};

}  // namespace tilecast::mpb::shm
