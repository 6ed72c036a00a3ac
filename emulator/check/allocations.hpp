// The lines of one MPB that the program has allocated, or has released.
//
// Observers are not notified of stores through plain pointers. So a shadow copy records every
// observed write, and where the MPB differs from the copy, its core has stored through a pointer.
// New lines are filled with a pattern, which a store is likelier to change than zeros.
//
// A store of the value that a byte already holds leaves no trace. So a line counts as written from
// the moment that the program has a pointer to it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "emulator/check/report.hpp"
#include "emulator/check/stores.hpp"
#include "emulator/job/observer.hpp"

namespace tilecast::emulator::check {

struct Allocation {
  Range lines;
  CallSite site;
  bool released = false;
  std::vector<std::byte> copy;
  std::vector<bool> written = {};  ///< By line. Unused once the lines are released.
};

class Allocations {
 public:
  Allocations(MpbContents& mpbs, std::uint32_t line_bytes) : mpbs_(mpbs), line_bytes_(line_bytes) {}

  void allocate(const Range& lines, const CallSite& site);
  void release(const Range& lines);

  /// An allocation that overlaps `range`, preferably a released one; null if there is none.
  [[nodiscard]] const Allocation* find(const Range& range) const;
  /// The first run of lines in `range` that nobody can have written since their allocation.
  [[nodiscard]] std::optional<Range> unwritten(const Range& range) const;

  /// Marks every line that `range` touches.
  void mark_written(const Range& range);
  void record_write(mpb::Address target, std::span<const std::byte> bytes);
  /// Reports the stores since the last call.
  void find_stores(const Stored& stored);

 private:
  MpbContents& mpbs_;
  std::uint32_t line_bytes_;
  std::vector<Allocation> all_;  ///< Sorted by address, and disjoint.
};

}  // namespace tilecast::emulator::check
