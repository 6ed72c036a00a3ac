// The lines of one MPB that the program owns, or once did.
//
// No hook hears of a store through a plain pointer. So fresh lines are filled with a pattern, which
// shows whether anyone has written them, and a copy follows every write that is heard of: where
// the MPB differs from the copy, its core has stored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "emulator/check/report.hpp"
#include "emulator/job/observer.hpp"

namespace tilecast::emulator::check {

struct Allocation {
  Range lines;
  CallSite site;
  bool released = false;
  std::vector<std::byte> copy;
};

class Allocations {
 public:
  /// Stores have changed those of the bytes in `range` that `changed` marks.
  using Stored = std::function<void(const Range& range, std::vector<bool> changed)>;

  Allocations(MpbContents& mpbs, std::uint32_t line_bytes) : mpbs_(mpbs), line_bytes_(line_bytes) {}

  void allocate(const Range& lines, const CallSite& site);
  void release(const Range& lines);

  /// One that meets `range`, and a released one if there is any; or null.
  [[nodiscard]] const Allocation* find(const Range& range) const;
  /// The first run of lines in `range` that hold what they did when they were allocated.
  [[nodiscard]] std::optional<Range> unwritten(const Range& range) const;

  void record_write(mpb::Address target, std::span<const std::byte> bytes);
  /// Tells of the stores since the last call. Changed bytes with only short gaps come together.
  void find_stores(const Stored& stored);

 private:
  [[nodiscard]] bool holds_pattern(mpb::Address line) const;

  MpbContents& mpbs_;
  std::uint32_t line_bytes_;
  std::vector<Allocation> all_;  ///< In rising order, and apart.
};

}  // namespace tilecast::emulator::check
