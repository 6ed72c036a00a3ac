// How a core waits: it spins if it has a processor to itself, then yields, and at last sleeps.
//
// A writer stores its flag and then looks for sleepers, with no fence between, so that a write
// costs no more than its store. It can therefore miss a core that is just lying down, while that
// core misses the store. The sleeper pays for that: it polls for a while after it has announced
// itself, which is longer than a store takes to arrive, and it never sleeps without a time limit.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include "base/text/text.hpp"
#include "mpb/port/port.hpp"
#include "mpb/shm/poll_delay.hpp"
#include "mpb/shm/shared_state.hpp"

namespace tilecast::mpb::shm {

/// The first watch that is met, if any.
inline std::optional<Woken> look(const SharedState& shared_state, std::span<const Watch> watches) {
  for (std::size_t i = 0; i < watches.size(); ++i) {
    const FlagValue seen = shared_state.flag(watches[i].flag).load(std::memory_order_acquire);
    if (watches[i].met_by(seen)) return Woken{i, seen};
  }
  return std::nullopt;
}

/// Wakes each core whose wait is ended by `written`.
void ring_bells(const SharedState& shared_state, Signal written);

/// Follows each write of a flag.
inline void wake_sleepers(const SharedState& shared_state, Signal written) {
  std::atomic_signal_fence(std::memory_order_seq_cst);  // The compiler, at least, keeps the order.
  if (shared_state.sleeper_count().load(std::memory_order_relaxed) != 0) [[unlikely]] {
    ring_bells(shared_state, written);
  }
}

/// Such as "broadcast (app.cc:12)".
base::Text describe(const Call& call);

class Waiter {
 public:
  Waiter(const SharedState& shared_state, int core);

  /// `call` is for reports, and may be null.
  Woken wait(std::span<const Watch> watches, const Call* call) {
    const bool for_answer = std::exchange(answer_due_, false);
    if (for_answer) poll_delay_.let_pass();
    if (const std::optional<Woken> woken = look(shared_state_, watches)) {
      if (for_answer) poll_delay_.hit();
      return *woken;
    }
    ++state_.counters.waits;
    // A pause takes up to half of a cache line's trip, so the shortest waits do without.
    for (int polls = 0; has_processor_ && polls < eager_polls; ++polls) {
      if (const std::optional<Woken> woken = look(shared_state_, watches)) {
        if (for_answer) poll_delay_.missed(polls);
        return *woken;
      }
    }
    if (for_answer) poll_delay_.missed_by_far();
    return wait_longer(watches, call);
  }
  /// The next wait is probably for the answer to something short.
  void expect_answer() { answer_due_ = true; }
  void relax();

 private:
  static constexpr int eager_polls = 256;

  Woken wait_longer(std::span<const Watch> watches, const Call* call);
  void give_way();
  std::optional<Woken> spin(std::span<const Watch> watches, std::chrono::nanoseconds limit);
  std::optional<Woken> yield(std::span<const Watch> watches, std::size_t bytes);
  std::optional<Woken> sleep(std::span<const Watch> watches, const Call* call);
  std::optional<Woken> nap(std::span<const Watch> watches, const Call* call, std::uint32_t bell);

  const SharedState& shared_state_;
  CoreState& state_;
  int core_;
  bool has_processor_;
  bool answer_due_ = false;
  PollDelay poll_delay_;
  std::chrono::nanoseconds slow_yield_;
  unsigned idle_polls_ = 0;
  unsigned distrust_ = 0;        ///< Doubles with each slow yield, and fades with quick ones.
  unsigned waits_to_sleep_ = 0;  ///< So many of the next waits do not try yielding.
};

}  // namespace tilecast::mpb::shm
