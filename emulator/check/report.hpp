// The call sites and MPB ranges that findings name, and the function that reports a finding.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "mpb/port/call.hpp"

namespace tilecast::emulator::check {

/// A call that one core has made.
struct CallSite {
  int core = 0;
  const char* name = "the start-up";
  mpb::SourceLocation where = {};

  /// "core 3"
  [[nodiscard]] std::string who() const;
  /// "put (app.cc:12)"
  [[nodiscard]] std::string call() const;
};

/// Some bytes of one core's MPB or remote memory.
struct Range {
  int core = 0;
  std::size_t begin = 0;
  std::size_t end = 0;
  mpb::Space space = mpb::Space::mpb;

  static Range at(mpb::Address first, std::size_t bytes) {
    return {first.core, first.offset, first.offset + bytes, first.space};
  }

  [[nodiscard]] mpb::Address first() const { return {core, begin, space}; }
  [[nodiscard]] std::size_t bytes() const { return end - begin; }
  [[nodiscard]] bool overlaps(const Range& other) const {
    return core == other.core && begin < other.end && other.begin < end;
  }
  /// The two ranges must overlap.
  [[nodiscard]] Range intersection(const Range& other) const {
    return {core, std::max(begin, other.begin), std::min(end, other.end), space};
  }
  [[nodiscard]] Range whole_lines(std::size_t line) const {
    return {core, begin / line * line, (end + line - 1) / line * line};
  }

  /// "bytes 32 to 63 of core 3's MPB"
  [[nodiscard]] std::string text() const;

  friend bool operator==(const Range&, const Range&) = default;
};

/// Ends the job. The text opens with the kind of finding, and has a line for each call in it.
[[noreturn]] void report(const std::string& finding);

}  // namespace tilecast::emulator::check
