#include "mpb/shm/adaptive_copier.hpp"

#include <algorithm>
#include <cstring>

#include "mpb/shm/shared_state.hpp"

#ifdef __x86_64__
#include <emmintrin.h>
#include <cstdint>

namespace tilecast::mpb::shm {
namespace {

/// One copy in so many tries the kind that seems slower. A prime, so that it visits every slot.
constexpr std::uint32_t trial_period = 97;

void copy_non_temporal(std::byte* to, const std::byte* from, std::size_t bytes) {
  const std::size_t head = (0 - reinterpret_cast<std::uintptr_t>(to)) % line_bytes;
  std::memcpy(to, from, head);
  std::size_t done = head;
  for (; bytes - done >= line_bytes; done += line_bytes) {
#pragma GCC unroll 4
    for (std::size_t part = done; part < done + line_bytes; part += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + part),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + part)));
    }
  }
  std::memcpy(to + done, from + done, bytes - done);
  _mm_sfence();  // A release does not order non-temporal stores.
}

}  // namespace

void AdaptiveCopier::copy(std::byte* to, const std::byte* from, std::size_t bytes) {
  const bool trial = ++copies_ % trial_period == 0;
  // After non-temporal stores the reader has to go to memory, which the writer cannot time. So they
  // must win clearly, as they do by 2 to 5 times between processors that share no cache.
  const bool clearly_faster = 9 * ticks_per_kib_[1] < 5 * ticks_per_kib_[0];
  const bool non_temporal = clearly_faster != trial;
  const std::uint64_t start = __builtin_ia32_rdtsc();
  if (non_temporal) {
    copy_non_temporal(to, from, bytes);
  } else {
    std::memcpy(to, from, bytes);
  }
  const std::uint64_t sample = (__builtin_ia32_rdtsc() - start) * 1024 / bytes + 1;

  // An interrupt or a page fault makes a sample too long, but nothing makes one too short.
  std::uint64_t& estimate = ticks_per_kib_[non_temporal ? 1 : 0];
  const bool stale = trial && sample < estimate;
  estimate =
      estimate == 0 || stale ? sample : (3 * estimate + std::min(sample, 2 * estimate) + 3) / 4;
}

}  // namespace tilecast::mpb::shm

#else

void tilecast::mpb::shm::AdaptiveCopier::copy(std::byte* to, const std::byte* from,
                                              std::size_t bytes) {
  std::memcpy(to, from, bytes);
}

#endif
