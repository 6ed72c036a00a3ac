// Models what can hide an MPB access on the SCC: lines that stay in L1 until they are invalidated,
// and a write-combine buffer of one line. The checker applies both on every chip.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "emulator/check/history.hpp"

namespace tilecast::emulator::check {

class LineCache {
 public:
  struct Copy {
    Range lines;
    CallSite reader;
    std::uint64_t newest = 0;  ///< The number of the last access that the copy reflects.
  };

  void invalidate() { copies_.clear(); }

  /// Flag accesses bypass the cache, and evict any older copy of their line, also one that came
  /// with a longer read.
  void drop(const Range& line) {
    // The parts that are appended do not overlap the line.
    for (std::size_t at = 0, count = copies_.size(); at < count; ++at) {
      if (!copies_[at].lines.overlaps(line)) continue;
      Copy above = copies_[at];
      above.lines.begin = line.end;
      copies_[at].lines.end = line.begin;
      if (above.lines.begin < above.lines.end) copies_.push_back(above);
    }
    std::erase_if(copies_, [](const Copy& copy) { return copy.lines.begin >= copy.lines.end; });
  }
  void load(const Copy& copy) { copies_.push_back(copy); }

  /// A cached copy that overlaps `range` and is older than access `number`, or null.
  [[nodiscard]] const Copy* find(const Range& range, std::uint64_t number = UINT64_MAX) const {
    const auto found = std::find_if(copies_.begin(), copies_.end(), [&](const Copy& copy) {
      return copy.newest < number && copy.lines.overlaps(range);
    });
    return found == copies_.end() ? nullptr : &*found;
  }

 private:
  std::vector<Copy> copies_;
};

/// A partial line stays here until it is drained, or another line is written.
class WriteCombineBuffer {
 public:
  void drain(Epoch now) {
    if (held_ != nullptr) held_->drained = now;
    held_ = nullptr;
  }

  void write(const std::shared_ptr<Access>& access, std::uint32_t line, Epoch now) {
    drain(now);
    if (access->range.end % line == 0 && access->range.bytes() >= line) return;
    held_ = access;
    held_->drained = Access::in_flight;
  }

 private:
  std::shared_ptr<Access> held_;
};

}  // namespace tilecast::emulator::check
