// The program's arrays in remote memory, and the accesses to them. No cache or write-combine buffer
// hides these, and an array starts as zeros, so the findings are races and uses after free. It
// also takes the relaxed accesses to blocks in the MPB, which avoid both.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "emulator/check/history.hpp"
#include "emulator/check/stores.hpp"
#include "emulator/job/observer.hpp"

namespace tilecast::emulator::check {

class ShadowRemoteMemory {
 public:
  /// The first `reserved_bytes` of each core are the library's.
  ShadowRemoteMemory(const MpbContents& contents, std::size_t cores, std::size_t reserved_bytes)
      : contents_(contents), reserved_bytes_(reserved_bytes), memories_(cores) {}

  void allocate(const Range& range, const CallSite& site);
  void release(const Range& range);

  /// Records a read or a write, and reports it if it races, or lies outside every array.
  void access(const History::Entry& access, const VectorClock& clock);
  /// Bytes of a write that `access` has seen are landing.
  void record_write(mpb::Address target, std::span<const std::byte> bytes);
  /// Reports the core's plain stores since the last call.
  void find_stores(int core, const Stored& stored);

  void require_allocated(const Access& access);
  [[nodiscard]] bool belongs_to_stream(const Range& range);
  /// A finding's line on the array in which these bytes lie, if any.
  [[nodiscard]] std::string origin_of(const Range& range);

  /// Of the memory in which these bytes lie.
  [[nodiscard]] History& history(const Range& range) {
    Memory& memory = memories_[index(range.core)];
    return range.space == mpb::Space::remote ? memory.history : memory.mpb_history;
  }

 private:
  struct Array {
    Range range;
    CallSite site;
    std::vector<std::byte> copy;  ///< Empty if the array is too long to look for stores.
    /// Comparing it after every call would cost more than the run, so that has a budget in bytes.
    std::size_t budget = 0;
    /// A comparison was left out, so it is unknown when the stores that the next one finds were
    /// made.
    bool stale = false;
  };
  struct Memory {
    History history;
    History mpb_history;
    std::map<std::size_t, Array> arrays;  ///< By their ends.
  };

  static std::size_t index(int core) { return static_cast<std::size_t>(core); }
  /// Null unless the range lies in one array.
  Array* find(const Range& range);

  const MpbContents& contents_;
  std::size_t reserved_bytes_;
  std::vector<Memory> memories_;
};

}  // namespace tilecast::emulator::check
