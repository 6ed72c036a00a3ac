// A core's side of finding loops that poll for ever; poll_watcher.hpp is the other side. A streak
// is a run of calls that each poll in vain, and write nothing.
#pragma once

#include <cstdint>
#include <optional>

#include "base/host/loop_prover.hpp"
#include "mpb/report/call_log.hpp"

namespace tilecast::mpb {

/// It lies in shared memory, and begins as zeros.
struct PollLog {
  Relaxed<std::uint64_t> streak;  ///< New for each streak, and 0 outside one.
  Relaxed<std::uint64_t> polls;
  Relaxed<std::uint64_t> described;  ///< The last streak of which the core has published a call.

  /// The watcher raises this to ask for a proof that the streak is endless.
  mutable Relaxed<std::uint64_t> asked;
  Relaxed<std::uint64_t> proved;  ///< The last request that has had this answer.
  Relaxed<std::uint64_t> given_up;

  [[nodiscard]] bool is_described() const {
    return streak.load() != 0 && described.load() == streak.load();
  }
};

class PollTracker {
 public:
  explicit PollTracker(PollLog& log) : log_(log) {}

  /// A poll has found nothing. If this returns true, the port publishes the call that it is in.
  [[nodiscard]] bool polled();
  /// The core is about to write, or has finished a request.
  void acted() {
    if (in_streak_) [[unlikely]]
      end_streak();
  }
  /// This call only lets time pass, or tells it. It does not end a streak.
  void passes_time(bool tells_it) {
    harmless_call_ = in_streak_;
    if (tells_it && prover_) answer(false);
  }

  /// For the outermost call, before the port stores anything.
  void call_begins() {
    if (prover_) [[unlikely]]
      advance_proof();
  }
  /// For the same, after the port's last store.
  void call_returns() {
    if (in_streak_) [[unlikely]]
      end_call();
  }

 private:
  void end_streak();
  void end_call();
  void advance_proof();
  void answer(bool endless);

  bool in_streak_ = false;
  bool harmless_call_ = false;
  PollLog& log_;
  std::uint64_t streaks_ = 0;
  std::uint64_t asked_ = 0;
  std::uint64_t polls_in_call_ = 0;  ///< Since the call began, or the watcher asked.
  std::optional<base::LoopProver> prover_;
};

}  // namespace tilecast::mpb
