// How a core waits: it spins if it has a processor to itself, then yields, and at last sleeps.
//
// A writer stores its flag and then checks for sleepers, with no fence between, so that a write
// costs no more than its store. It can therefore miss a core that is just going to sleep, while
// that core misses the store. The sleeper makes up for that: after it has announced itself it polls
// for longer than a store takes to arrive, and it never sleeps without a timeout.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "base/text/text.hpp"
#include "mpb/port/port.hpp"
#include "mpb/shm/poll_delay.hpp"
#include "mpb/shm/shared_state.hpp"

namespace tilecast::mpb::shm {

/// The first watch that is met, if any.
inline std::optional<Woken> poll_once(const SharedState& shared_state,
                                      std::span<const Watch> watches) {
  for (std::size_t i = 0; i < watches.size(); ++i) {
    const FlagValue seen = shared_state.flag(watches[i].flag).load(std::memory_order_acquire);
    if (watches[i].met_by(seen)) return Woken{i, seen};
  }
  return std::nullopt;
}

/// Wakes each core whose wait is ended by `written`.
void wake_matching(const SharedState& shared_state, Signal written);

/// Follows each write of a flag, or to remote memory. For the latter the value does not matter.
inline void wake_sleepers(const SharedState& shared_state, Signal written) {
  std::atomic_signal_fence(std::memory_order_seq_cst);  // The compiler, at least, keeps the order.
  if (shared_state.sleeper_count().load(std::memory_order_relaxed) != 0) [[unlikely]] {
    wake_matching(shared_state, written);
  }
}

/// Such as "broadcast (app.cc:12)" or "Request::wait (app.cc:14) on recv (app.cc:13)".
base::Text describe(const Call& call);

class Waiter {
 public:
  Waiter(const SharedState& shared_state, int core);

  /// `call` is for reports, and may be null.
  Woken wait(std::span<const Watch> watches, const Call* call) {
    std::optional<Woken> woken;
    if (watches.size() == 1) {
      // Each poll is an acquire, after which the compiler would work out the address again.
      const Watch watch = watches.front();
      woken = poll_briefly([watch, flag = shared_state_.flag(watch.flag)] {
        const FlagValue seen = flag.load(std::memory_order_acquire);
        return watch.met_by(seen) ? std::optional(Woken{0, seen}) : std::nullopt;
      });
    } else {
      woken = poll_briefly([&] { return poll_once(shared_state_, watches); });
    }
    return woken ? *woken : wait_longer(watches, call);
  }

  /// The next wait is probably for the reply to a short message.
  void expect_reply() { reply_due_ = true; }
  void relax();
  void find_messages_in(const UnmatchedMessages& source) { messages_ = &source; }

 private:
  static constexpr int tight_polls = 256;

  template <class Poll>
  std::optional<Woken> poll_briefly(const Poll& poll) {
    const bool for_reply = std::exchange(reply_due_, false);
    if (for_reply) poll_delay_.wait();
    if (const std::optional<Woken> woken = poll()) {
      if (for_reply) poll_delay_.hit();
      return woken;
    }
    ++state_.counters.waits;
    // A pause instruction takes up to half as long as a cache miss, so the first polls omit it.
    for (int polls = 0; has_processor_ && polls < tight_polls; ++polls) {
      if (const std::optional<Woken> woken = poll()) {
        if (for_reply) poll_delay_.missed(polls);
        return woken;
      }
    }
    if (for_reply) poll_delay_.missed_widely();
    return std::nullopt;
  }

  Woken wait_longer(std::span<const Watch> watches, const Call* call);
  void yield_once();
  std::optional<Woken> spin(std::span<const Watch> watches, std::chrono::nanoseconds limit);
  std::optional<Woken> yield(std::span<const Watch> watches, std::size_t bytes);
  std::optional<Woken> sleep(std::span<const Watch> watches, const Call* call);
  std::optional<Woken> block(std::span<const Watch> watches, const Call* call, std::uint32_t word);

  const SharedState& shared_state_;
  CoreState& state_;
  int core_;
  bool has_processor_;
  bool reply_due_ = false;
  const UnmatchedMessages* messages_ = nullptr;
  PollDelay poll_delay_;
  std::chrono::nanoseconds slow_yield_;
  unsigned idle_polls_ = 0;
  unsigned backoff_ = 0;         ///< Doubles with each slow yield, and decays with quick ones.
  unsigned waits_to_sleep_ = 0;  ///< So many of the next waits do not try yielding.
};

}  // namespace tilecast::mpb::shm
