// Copies long blocks into an MPB, with whichever kind of store is faster at the moment.
//
// The lines were last read by another processor. If the two share a cache, ordinary stores are
// best. If they do not, taking each line back costs more than going round the caches with
// non-temporal stores, by about a factor of two. A virtual machine hides which case holds and
// changes it without notice, so the writer keeps timing both.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace tilecast::mpb::shm {

class LineWriter {
 public:
  /// Below this the fence after non-temporal stores costs more than they save.
  static constexpr std::size_t least_bytes = 4096;

  /// A release store that follows is ordered after the copy, as after `memcpy`.
  void copy(std::byte* to, const std::byte* from, std::size_t bytes);

 private:
  std::array<std::uint64_t, 2> ticks_per_kib_{};  ///< Of ordinary and of non-temporal stores.
  std::uint32_t copies_ = 0;
};

}  // namespace tilecast::mpb::shm
