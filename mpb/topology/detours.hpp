// A chip's dead links, and the routes that replace those which cross one. Whoever describes the
// chip works them out, and keeps the tables for as long as the job lasts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "mpb/topology/route.hpp"

namespace tilecast::mpb {

struct Detours {
  struct Entry {
    std::uint32_t pair = 0;   ///< As `Topology::pair` numbers it.
    std::uint32_t first = 0;  ///< In `segments`.
    std::uint32_t count = 0;
  };

  std::span<const Segment> dead_links;  ///< One hop each, and one for each direction.
  std::span<const Entry> entries;       ///< In order of their pairs.
  std::span<const Segment> segments;

  /// Null if no route joins that pair. Cores and memory controllers always have one.
  [[nodiscard]] constexpr const Entry* find(std::uint32_t pair) const {
    const auto found = std::ranges::lower_bound(entries, pair, {}, &Entry::pair);
    return found != entries.end() && found->pair == pair ? &*found : nullptr;
  }
};

}  // namespace tilecast::mpb
