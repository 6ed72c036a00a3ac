// Who last wrote each byte of one memory, and who has read it since. Bytes with the same history
// share a record, so a long move costs no more than a short one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <iterator>
#include <map>
#include <memory>
#include <vector>

#include "emulator/check/report.hpp"
#include "emulator/check/vector_clock.hpp"

namespace tilecast::emulator::check {

struct Access;

/// One core's incomplete relaxed puts to one target on one context, oldest first.
using PutSequence = std::deque<std::weak_ptr<const Access>>;

struct Access {
  enum class Kind : std::uint8_t {
    read,
    write,
    store,  ///< Through a plain pointer, after the call `site`.
    touch,  ///< A load or a store through a plain pointer, after the call `site`.
    atomic,
    shared_flag,  ///< A write of a flag whose protocol may let several cores write at once.
    own_flag,     ///< A write of a flag that the program sets and clears.
    signal,       ///< A flag write that adds one to a counter.
  };
  /// The epoch of an unfinished access, such as a started move. No clock covers it.
  static constexpr Epoch in_flight = UINT64_MAX;

  Kind kind = Kind::read;
  CallSite site;
  Range range;
  mutable Epoch epoch = 0;   ///< In which it is complete.
  std::uint64_t number = 0;  ///< Rises with each access of the job.
  mpb::FlagValue value = 0;  ///< Of a flag. For a relaxed put, a digest of its data.
  Epoch issued = in_flight;  ///< In which a relaxed put was made.
  Epoch drained = 0;  ///< When its last line left the write-combine buffer, if it was ever there.
  VectorClock published = {};  ///< Of a write to remote memory, for whoever waits for its bytes.
  std::vector<bool> changed = {};  ///< For stores: by byte of `range`.
  // A relaxed put arrives after those of its sequence that fewer fences precede.
  std::shared_ptr<PutSequence> sequence = {};
  std::uint64_t fences = 0;
  std::weak_ptr<const Access> signals = {};  ///< For a signal: the put that arrives before it.

  [[nodiscard]] bool touches(std::size_t offset) const {
    return changed.empty() || changed[offset - range.begin];
  }
  /// True if it is a relaxed put, and only its completion is missing to order it before `clock`.
  [[nodiscard]] bool lacks_completion(const VectorClock& clock) const {
    return clock.covers(site.core, issued) && !clock.covers(site.core, epoch);
  }
  [[nodiscard]] bool is_flag() const { return kind >= Kind::shared_flag; }
};

class History {
 public:
  using Entry = std::shared_ptr<const Access>;

  /// Records a read, and calls `visit` with each write that it sees.
  template <class Visitor>
  void read(const Entry& access, Visitor visit) {
    const auto end = split_at(access->range.end);
    for (auto interval = split_at(access->range.begin); interval != end; ++interval) {
      auto& [writer, readers] = interval->second;
      if (writer != nullptr) visit(*writer);
      // This read replaces the core's earlier complete reads: whatever is ordered after it is
      // ordered after them too.
      std::erase_if(readers, [&](const Entry& earlier) {
        return earlier->site.core == access->site.core && earlier->epoch != Access::in_flight;
      });
      readers.push_back(access);
    }
  }

  /// Records a write, and calls `visit` with each access that must be ordered before it.
  template <class Visitor>
  void write(const Entry& access, Visitor visit) {
    const auto end = split_at(access->range.end);
    const auto first = split_at(access->range.begin);
    for (auto interval = first; interval != end; ++interval) {
      for (const Entry& reader : interval->second.readers) visit(*reader);
      if (interval->second.writer != nullptr) visit(*interval->second.writer);
    }
    intervals_.erase(std::next(first), end);
    first->second.writer = access;
    first->second.readers.clear();
  }

  /// Calls `visit` with each write that a read of `range` would see.
  template <class Visitor>
  void for_each_writer(const Range& range, Visitor visit) const {
    for (auto interval = std::prev(intervals_.upper_bound(range.begin));
         interval != intervals_.end() && interval->first < range.end; ++interval) {
      if (interval->second.writer != nullptr) visit(*interval->second.writer);
    }
  }

  /// Drops all that is known of `range`.
  void forget(const Range& range) {
    if (range.bytes() == 0) return;
    const auto end = split_at(range.end);
    const auto first = split_at(range.begin);
    intervals_.erase(std::next(first), end);
    first->second = {};
  }

 private:
  struct Interval {
    Entry writer;
    std::vector<Entry> readers;
  };
  /// By first byte. Each lasts until the next.
  using Intervals = std::map<std::size_t, Interval>;

  /// Splits the interval that contains `offset`, and returns the part that begins there.
  Intervals::iterator split_at(std::size_t offset) {
    const auto around = std::prev(intervals_.upper_bound(offset));
    if (around->first == offset) return around;
    return intervals_.emplace_hint(std::next(around), offset, around->second);
  }

  Intervals intervals_{{0, {}}};
};

}  // namespace tilecast::emulator::check
