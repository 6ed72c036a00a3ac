// Finds out, from outside the cores, that a job can only poll for ever.
//
// While each core stays in one sleep or in one streak of polls (poll_tracker.hpp), nothing is
// written, so no poll can succeed. But a loop may have an exit of its own, so the job is deadlocked
// only if each polling core also proves that its loop has none. All must do so twice: one of them
// may have made a last store through a plain pointer after another's first proof.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "mpb/report/poll_tracker.hpp"

namespace tilecast::mpb {

class PollWatcher {
 public:
  enum class Verdict : std::uint8_t {
    none,
    warning,  ///< Nothing has changed for long, but there is no proof. It is given once.
    deadlock,
  };
  static constexpr std::string_view warning_text =
      "tilecast: warning: for 5 s the cores have only polled and waited, so nothing will change "
      "unless one of them leaves its loop by itself";

  /// For a core that sleeps or has ended: a number that is new for each sleep.
  using Sleep = std::function<std::optional<std::uint64_t>(int core)>;

  PollWatcher(int cores, const std::function<const PollLog&(int core)>& log_of);

  /// To be called some tens of times a second.
  Verdict look(const Sleep& sleep_of);
  /// Something has been written that the cores' logs may not show.
  void restart() { since_.reset(); }

 private:
  using Clock = std::chrono::steady_clock;

  struct Core {
    const PollLog* log = nullptr;
    bool polls = false;
    std::uint64_t token = 0;       ///< Of its sleep or its streak.
    std::uint64_t first_poll = 0;  ///< Its count at `since_`.
  };

  template <class Test>
  [[nodiscard]] bool all_pollers(Test test) const;
  [[nodiscard]] bool all_have_polled(std::uint64_t times) const;
  bool unchanged(const Sleep& sleep_of);
  void ask();

  std::vector<Core> cores_;
  std::optional<Clock::time_point> since_;  ///< Nothing has changed since then.
  Clock::duration ask_after_ = {};
  std::uint64_t request_ = 0;
  bool asking_ = false;
  bool proved_once_ = false;
  bool warned_ = false;
};

}  // namespace tilecast::mpb
