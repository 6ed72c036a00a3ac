// What the launcher, the library that it preloads for --shared-heap, and the program's own copy of
// tilecast know of each other.
#pragma once

#include <cstddef>

namespace tilecast::hosted {

/// Set where the library is preloaded. It holds what LD_PRELOAD held before.
inline constexpr const char* shared_heap_variable = "TILECAST_SHARED_HEAP";

/// Shorter blocks stay in ordinary memory: no transfer of them is zero-copy.
inline constexpr std::size_t shortest_remote_block = std::size_t{16} << 10;

struct HeapHooks {
  /// The blocks lie between these.
  const std::byte* begin;
  const std::byte* end;
  /// Null if ordinary memory is to be used instead.
  void* (*allocate)(std::size_t bytes, std::size_t alignment, bool zeroed) noexcept;
  void (*release)(void* block) noexcept;
  std::size_t (*usable_bytes)(const void* block) noexcept;
};

/// The preloaded library has this function. It refuses if the allocator that it stands in front of
/// is not the C library's. `hooks` must last as long as the process.
using InstallHooks = bool (*)(const HeapHooks* hooks);
inline constexpr const char* install_hooks_symbol = "tilecast_install_heap_hooks";

}  // namespace tilecast::hosted
