// What a job runs on, as the launcher sees it: this host's shared memory, or an emulated chip.
// The launcher owns the processes, their output and the signals; a machine owns what they share.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lib/start/launch/launch_info.hpp"
#include "mpb/profile/profile.hpp"

namespace tilecast::launcher {

inline constexpr int timeout_status = 124;
inline constexpr int finding_status = 125;  ///< A deadlock, or a finding of --check.

/// How a job ended.
struct JobResult {
  int status = 0;
  std::string message;   ///< Names the core and the cause. No prefix, and no newline at its end.
  bool aborted = false;  ///< One core has ended it, with any status.
  /// The programs and shared libraries from which C code made calls.
  std::set<std::string> modules = {};

  [[nodiscard]] bool finished() const { return status == 0 && !aborted; }
};

/// The launcher calls it from one thread. Its destructor runs when every core is gone.
class Machine {
 public:
  Machine() = default;
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  virtual ~Machine() = default;

  [[nodiscard]] virtual hosted::Mode mode() const = 0;
  /// That of the emulated chip, if it is one.
  [[nodiscard]] virtual std::string name() const { return "native"; }
  /// In `Mode::one_process` one process runs all of them, and counts as core 0.
  [[nodiscard]] virtual int cores() const = 0;
  /// The descriptor of the shared memory, or -1. It is close-on-exec here. Each core inherits it,
  /// and finds it in its `LaunchInfo`.
  [[nodiscard]] virtual int segment() const = 0;
  /// The same for the remote memory.
  [[nodiscard]] virtual int remote_memory() const { return -1; }

  /// The command that starts this core. By default it is the job's command.
  [[nodiscard]] virtual std::vector<std::string> command(
      int /*core*/, const std::vector<std::string>& job_command) const {
    return job_command;
  }
  /// Runs in the core's process between fork and exec, while the launcher has one thread.
  virtual void prepare(int /*core*/) const {}
  /// Every process has been started. Only from now on may the machine have threads.
  virtual void started() {}
  /// The core's process exited with 0, perhaps without having joined or left the job. Any other
  /// end of a core ends the job.
  virtual void exited(int core) = 0;

  /// Why the job cannot continue, if it cannot: a deadlock or a finding. Called after each exit,
  /// the last one too, and 20 times a second. It takes precedence over a core's exit status.
  virtual std::optional<JobResult> failure() = 0;
  /// Such as "waits in barrier (app.cc:12) for core 3" or "is in send (app.cc:20)"; it follows
  /// "core 5 " in a report. Called while the cores run.
  virtual std::string activity(int core) = 0;

  /// Where one process runs all cores: the one whose code it is running or ended in, or else -1.
  [[nodiscard]] virtual int running_core() const { return -1; }

  /// The JSON text for --stats. Called once, when every core has exited with 0.
  virtual std::string statistics() = 0;
  /// The same for --profile, if the machine was made for that. Empty if no core has joined the job.
  virtual mpb::profile::Profile profile() { return {}; }
  /// What to print after a job that succeeded, if anything. Formatted as `JobResult::message`.
  virtual std::string summary() { return {}; }
};

/// An indented line on what each core is doing, with a newline before it. Neighbours that do the
/// same share a line.
std::string list_activities(Machine& machine);

}  // namespace tilecast::launcher
