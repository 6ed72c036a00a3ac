// Maps a core's private buffers to model addresses, in order of first use and aligned to lines, so
// that cache hits depend neither on host addresses nor on their alignment.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace tilecast::emulator {

class AddressMap {
 public:
  explicit AddressMap(std::uint64_t line_bytes) : line_bytes_(line_bytes) {}

  /// The model line of the byte at `host`. `end` is the end of the move's buffer: unmapped bytes up
  /// to there are mapped together.
  std::uint64_t line_of(std::uint64_t host, std::uint64_t end) {
    if (host < recent_.host || host >= recent_.end) recent_ = region_at(host, end);
    return (recent_.model + host - recent_.host) >> __builtin_ctzll(line_bytes_);
  }

  /// From now on every buffer is new, and so in no cache.
  void forget() {
    regions_.clear();
    recent_ = {};
  }

 private:
  struct Region {
    std::uint64_t host = 0;
    std::uint64_t end = 0;
    std::uint64_t model = 0;
  };

  Region region_at(std::uint64_t host, std::uint64_t end) {
    // Bounds the map of a program that streams through ever new memory.
    constexpr std::size_t max_regions = 1 << 16;
    const auto next = regions_.upper_bound(host);
    if (next != regions_.end()) {
      if (next->second.host <= host) return next->second;
      end = std::min(end, next->second.host);
    }
    if (regions_.size() == max_regions) forget();
    const Region region = {host, end, unused_};
    unused_ += (end - host + line_bytes_ - 1) / line_bytes_ * line_bytes_;
    regions_.emplace(end, region);
    return region;
  }

  std::uint64_t line_bytes_;
  std::uint64_t unused_ = 0;
  Region recent_;
  std::map<std::uint64_t, Region> regions_;  ///< By their ends on the host.
};

}  // namespace tilecast::emulator
