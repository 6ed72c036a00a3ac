// The simulation kernel: it executes the cores' commands in order of virtual time. Nothing here
// depends on the host, or on how fast it runs each core, so a job takes the same cycles in every
// run.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "emulator/kernel/flags.hpp"
#include "emulator/kernel/kernel_state.hpp"
#include "emulator/kernel/locks.hpp"
#include "emulator/kernel/moves.hpp"
#include "mpb/report/poll_watcher.hpp"
#include "mpb/report/wait_report.hpp"

namespace tilecast::emulator {

class SimulationKernel {
 public:
  SimulationKernel(const Job& job, Host& host, const Observers& observers);

  /// Until every core has ended. Throws a `Failure` if the job cannot get there.
  Statistics run();

 private:
  friend Actor;
  using Body = std::span<const std::byte>;

  struct Core {
    Timeline own;
    Timeline offload;
    std::vector<std::unique_ptr<Actor>> actors;  ///< By context.
    // As `sleep_of` last saw it.
    Picoseconds time_at_look = -1;
    bool awake = false;
  };

  void run_to_end();
  [[noreturn]] void fail(ActorTime at, const std::string& message, int status) const;
  Actor& actor_of(int core, int context);
  void run_actor(Actor& actor);
  void await_accesses(Actor& actor);
  void warn_overfull(const Actor& actor, std::uint64_t bytes);
  /// True if the command must wait: for a random delay, or for the core's own flag writes.
  bool must_wait(Actor& actor, const Command& command, Body body);
  void execute(Actor& actor, const Command& command, Body body);
  void observe(Actor& actor, const Command& command, Body body);

  void compute(Actor& actor, std::uint64_t count, Picoseconds unit);
  void read_clock(Actor& actor);
  void sync(Actor& actor, bool pointers);
  void offload(Actor& actor, int context);
  void end_task(Actor& actor);
  bool release_aligned();

  void watch_polls();
  [[nodiscard]] std::optional<std::uint64_t> sleep_of(int number);
  [[nodiscard]] std::string deadlock_report() const;
  [[nodiscard]] std::string list_activities(bool polling) const;
  [[nodiscard]] mpb::JobLogs logs() const;
  [[nodiscard]] std::string wait_reason(const Actor& actor) const;
  [[nodiscard]] Statistics statistics() const;

  const Job& job_;
  Host& host_;
  KernelState state_;
  Flags flags_;
  Locks locks_;
  Moves moves_;
  std::vector<Core> cores_;
  std::size_t ended_ = 0;
  std::vector<Actor*> aligning_;
  Picoseconds period_ = 1;
  bool warned_overfull_ = false;
  bool warned_of_clock_ = false;
  std::unordered_set<std::string> texts_;  ///< The interned strings of calls, for observers.

  mpb::PollWatcher poll_watcher_;
  std::uint64_t idle_polls_ = 0;
  std::chrono::steady_clock::time_point next_look_;
  Picoseconds landing_at_look_ = 0;
};

}  // namespace tilecast::emulator
