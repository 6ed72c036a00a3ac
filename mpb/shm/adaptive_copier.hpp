// Copies long blocks into an MPB, with whichever kind of store is faster at the moment.
//
// The lines were last read by another processor. If the two share a cache, ordinary stores are
// best. If they do not, regaining each line costs about twice as much as bypassing the caches with
// non-temporal stores. A virtual machine hides which case holds and changes it without notice, so
// the copier keeps timing both.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace tilecast::mpb::shm {

class AdaptiveCopier {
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
