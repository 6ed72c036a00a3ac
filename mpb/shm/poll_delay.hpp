// How long a core keeps from looking for an answer.
//
// A core that has sent something short takes the line of its next message into its cache. That
// store then needs no trip, unless the reader has looked too early and so taken the line back. In a
// quick and regular exchange it therefore pays to look first when the answer is just there. The
// delay grows while looks miss by the same short time, and otherwise it shrinks: where answers come
// at random, it would only make the core late.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace tilecast::mpb::shm {

class PollDelay {
 public:
  /// In turns of an empty loop, each about a cycle.
  [[nodiscard]] int delay() const { return delay_; }

  void let_pass() const {
    for (int left = delay_; left > 0; --left) asm volatile("");
  }

  // What came of the first look after the delay.
  void hit() { shrink(256); }
  /// The answer came after so many more.
  void missed(int polls) {
    if (std::abs(polls - std::exchange(last_polls_, polls)) > most_jitter) return missed_by_far();
    delay_ = std::min(delay_ + hits_for_a_miss, longest);
  }
  void missed_by_far() { shrink(8); }

 private:
  static constexpr int hits_for_a_miss = 8;
  static constexpr int most_jitter = 24;  ///< In polls; about what a hit saves.
  static constexpr int longest = 1024;    ///< A round trip between distant caches.

  void shrink(int share) { delay_ = std::max(delay_ - 1 - delay_ / share, 0); }

  int delay_ = 0;
  int last_polls_ = 0;
};

}  // namespace tilecast::mpb::shm
