// One level of a core's cache: set-associative, with the least recently used line evicted.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "emulator/chip/description.hpp"

namespace tilecast::emulator {

class Cache {
 public:
  struct Outcome {
    bool hit = false;
    bool evicted_dirty = false;
  };

  Cache(const CacheDescription& cache, std::uint64_t line_bytes)
      : ways_(static_cast<std::uint32_t>(cache.ways)),
        sets_(static_cast<std::uint32_t>(cache.size / line_bytes / ways_)),
        reserved_ways_(
            sets_ == 0 ? 0 : static_cast<std::uint32_t>(cache.reserved / line_bytes / sets_)),
        narrower_sets_(
            sets_ == 0 ? 0 : static_cast<std::uint32_t>(cache.reserved / line_bytes % sets_)) {}

  [[nodiscard]] bool exists() const { return sets_ != 0; }
  void clear() { entries_.clear(); }

  Outcome touch(std::uint64_t line, bool write) {
    if (entries_.empty()) entries_.resize(std::size_t{sets_} * ways_);
    const std::uint64_t index = (sets_ & (sets_ - 1)) == 0 ? line & (sets_ - 1) : line % sets_;
    // What the program itself keeps in the cache is spread evenly over the sets.
    const std::uint32_t ways = ways_ - reserved_ways_ - (index < narrower_sets_ ? 1 : 0);
    if (ways == 0) return {.evicted_dirty = write};

    std::uint64_t* const set = &entries_[index * ways_];
    const std::uint64_t tag = (line + 1) << 1;
    std::uint64_t moved = tag;
    bool hit = false;
    for (std::uint32_t way = 0; way < ways && !hit; ++way) {
      std::swap(moved, set[way]);
      hit = (moved & ~dirty) == tag;
    }
    const bool was_dirty = (moved & dirty) != 0;
    if (write || (hit && was_dirty)) set[0] |= dirty;
    return {hit, !hit && was_dirty};
  }

 private:
  static constexpr std::uint64_t dirty = 1;

  std::uint32_t ways_;
  std::uint32_t sets_;
  std::uint32_t reserved_ways_;
  std::uint32_t narrower_sets_;  ///< The first so many sets give up one more way.
  /// Each set has its most recent line first. An entry is the line's number plus one, doubled, with
  /// the dirty bit; zero is empty.
  std::vector<std::uint64_t> entries_;
};

}  // namespace tilecast::emulator
