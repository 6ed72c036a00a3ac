// Finds stores through plain pointers, by comparing memory with a copy of it.
#pragma once

#include <cstddef>
#include <cstring>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "emulator/check/report.hpp"

namespace tilecast::emulator::check {

/// Reports plain stores. `changed` marks the bytes of `range` that they changed.
using Stored = std::function<void(const Range& range, std::vector<bool> changed)>;

/// Reports where `now`, the contents of `whole`, differs from `copy`, and then updates the copy.
/// Changed bytes with short gaps form one range.
inline void find_changes(const Range& whole, const std::byte* now, std::span<std::byte> copy,
                         const Stored& stored) {
  constexpr std::size_t longest_gap = 8;
  if (copy.empty() || std::memcmp(now, copy.data(), copy.size()) == 0) return;
  for (std::size_t first = 0; first < copy.size(); ++first) {
    if (now[first] == copy[first]) continue;
    std::size_t last = first;
    for (std::size_t at = first; at < copy.size() && at <= last + longest_gap; ++at) {
      if (now[at] != copy[at]) last = at;
    }
    std::vector<bool> changed(last - first + 1);
    for (std::size_t at = first; at <= last; ++at) changed[at - first] = now[at] != copy[at];
    const Range range = Range::at(whole.first() + first, changed.size());
    stored(range, std::move(changed));
    first = last;
  }
  std::memcpy(copy.data(), now, copy.size());
}

}  // namespace tilecast::emulator::check
