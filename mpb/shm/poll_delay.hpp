// How long a core waits before it first polls for a reply.
//
// After a short send, a core prefetches the line of its next message for writing. That store then
// causes no cache miss, unless the reader has polled too early and so pulled the line back. In a
// quick and regular exchange it therefore pays to poll first when the reply has just arrived. The
// delay grows while first polls miss by the same short time, and otherwise it shrinks: where
// replies come at random, it would only make the core late.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace tilecast::mpb::shm {

class PollDelay {
 public:
  /// In iterations of an empty loop, each about a cycle.
  [[nodiscard]] int delay() const { return delay_; }

  void wait() const {
    for (int left = delay_; left > 0; --left) asm volatile("");
  }

  // The outcome of the first poll after the delay.
  void hit() { shrink(256); }
  /// The reply came after `polls` further polls.
  void missed(int polls) {
    if (std::abs(polls - std::exchange(last_polls_, polls)) > most_jitter) return missed_widely();
    delay_ = std::min(delay_ + hits_for_a_miss, longest);
  }
  void missed_widely() { shrink(8); }

 private:
  static constexpr int hits_for_a_miss = 8;
  static constexpr int most_jitter = 24;  ///< In polls; about what a hit saves.
  static constexpr int longest = 1024;    ///< A round trip between distant caches.

  void shrink(int share) { delay_ = std::max(delay_ - 1 - delay_ / share, 0); }

  int delay_ = 0;
  int last_polls_ = 0;
};

}  // namespace tilecast::mpb::shm
