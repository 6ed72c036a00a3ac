// The state of this PE. OpenSHMEM has no handle for it, so a process is one core.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "lib/entry/entry.hpp"
#include "lib/shmem/calls/host.hpp"

namespace tilecast::shmem {

using entry::CallPart;
using entry::Entry;
using entry::Site;

/// Symmetric memory at consecutive addresses.
struct Segment {
  std::byte* first = nullptr;
  std::size_t bytes = 0;
  std::size_t offset = 0;  ///< That of `first` in its space, on every PE.
  mpb::Space space = mpb::Space::remote;

  /// Makes it cover that block too. `start` is where its space begins.
  void extend(std::byte* start, std::size_t block_offset, std::size_t block_bytes);
};

struct Process {
  lib::Backend* backend = nullptr;  ///< Set from the first start on.
  int starts = 0;                   ///< The calls of `init` that no `finalize` has matched.
  int thread_level = 0;
#if __STDC_HOSTED__
  bool checked = false;
  /// It runs natively with one thread in the library, so nobody needs to hear of a call that
  /// succeeds.
  bool direct = false;
#else
  static constexpr bool checked = false;
  static constexpr bool direct = false;
#endif
  bool any_pe_has_threads = false;
  bool debug = false;
  Segment heap;
  Segment statics;
  Segment mpb_blocks{.space = mpb::Space::mpb};
  /// The program's constants are the same on all PEs, so a get takes this PE's own.
  std::span<const std::byte> constants;
};
extern Process process;

[[noreturn, gnu::cold]] void fail_not_started(Site site);

/// The team of all PEs. It ends the job unless the library has been started.
inline lib::TeamState& world(Site site) {
  if (process.starts == 0) fail_not_started(site);
  return process.backend->world();
}

inline std::size_t distance(const void* from, const void* to) {
  return reinterpret_cast<std::uintptr_t>(to) - reinterpret_cast<std::uintptr_t>(from);
}

/// The *twin* of some bytes is their symmetric counterpart on `core`. Nowhere unless they lie in
/// symmetric memory.
inline mpb::Address twin_of(const void* first, std::size_t bytes, int core) {
  for (const Segment* segment : {&process.heap, &process.statics, &process.mpb_blocks}) {
    const std::size_t skipped = distance(segment->first, first);
    if (skipped < segment->bytes && bytes <= segment->bytes - skipped) {
      return {core, segment->offset + skipped, segment->space};
    }
  }
  return {};
}

inline bool is_constant(const void* first, std::size_t bytes) {
  const std::size_t skipped = distance(process.constants.data(), first);
  return skipped < process.constants.size() && bytes <= process.constants.size() - skipped;
}

[[noreturn, gnu::cold]] void report_not_symmetric(const Entry& entry, const void* first,
                                                  std::size_t bytes);

inline std::size_t bytes_of(std::size_t count, std::size_t each) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, each, &bytes) || bytes > SIZE_MAX / 2) {
    process.backend->fail(count, " elements of ", each, " bytes are more than a size can hold");
  }
  return bytes;
}

/// From the first element of `count` blocks, each `stride` after the last, to the end of the last.
std::size_t reach_of(std::size_t count, std::size_t block, std::ptrdiff_t stride, std::size_t each);

/// Tells the checker, if there is one.
inline void note(const mpb::Event& event) {
  if (process.checked) [[unlikely]]
    process.backend->note(event);
}

/// Tells it that the call reads one of this PE's buffers, which others may write if it is
/// symmetric.
void note_source(std::span<const std::byte> source);

}  // namespace tilecast::shmem
