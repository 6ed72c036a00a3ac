// When a link, a port or a memory is busy, in a dry run.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "mpb/port/costs.hpp"

namespace tilecast::collectives {

/// Work is not reserved in order of time, so this remembers the last few busy intervals.
class Occupancy {
 public:
  /// Fills the gaps from `arrival` on with `duration` of work, and returns when that ends.
  mpb::Picoseconds reserve(mpb::Picoseconds arrival, mpb::Picoseconds duration) {
    Interval& last = busy_.back();
    if (arrival >= last.start && arrival <= last.end) return last.end += duration;

    Interval added{arrival, arrival + duration};
    std::array<Interval, kept + 1> all;
    std::size_t count = 0;
    std::size_t next = 0;
    for (; next < kept && busy_[next].end < arrival; ++next) all[count++] = busy_[next];
    for (; next < kept && busy_[next].start < added.end; ++next) {
      added.end += busy_[next].end - std::max(busy_[next].start, arrival);
      added.start = std::min(added.start, busy_[next].start);
    }
    all[count++] = added;
    for (; next < kept; ++next) all[count++] = busy_[next];
    for (std::size_t i = 1; i <= kept; ++i)
      busy_[kept - i] = i <= count ? all[count - i] : Interval{};
    return added.end;
  }

  /// How long it stays busy from `time` on.
  [[nodiscard]] mpb::Picoseconds busy_for(mpb::Picoseconds time) const {
    for (const auto [start, end] : busy_) {
      if (time >= start && time < end) return end - time;
    }
    return 0;
  }

 private:
  static constexpr std::size_t kept = 3;

  struct Interval {
    mpb::Picoseconds start = 0;
    mpb::Picoseconds end = 0;
  };

  std::array<Interval, kept> busy_;  ///< In order. Empty ones come first.
};

}  // namespace tilecast::collectives
