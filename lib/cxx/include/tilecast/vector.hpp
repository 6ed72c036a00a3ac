// Containers whose elements lie where other cores can reach them, so that long messages and
// collectives copy them only once.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace tilecast {
namespace detail {

// Each port's start-up code defines these.

/// Null if ordinary memory is to be used instead.
void* allocate_remote(std::size_t count, std::size_t element_bytes, std::size_t alignment) noexcept;
/// False if the block lies in ordinary memory.
bool release_remote(void* block) noexcept;

}  // namespace detail

/// It may be used at any time and by any thread, before and after `run` too. It takes ordinary
/// memory where remote memory would gain nothing, or is full.
template <class T>
struct allocator {
  using value_type = T;

  allocator() = default;
  template <class Other>
  constexpr allocator(const allocator<Other>& /*other*/) noexcept {}

  [[nodiscard]] T* allocate(std::size_t count) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements may be pointers.
    void* const block = detail::allocate_remote(count, sizeof(T), alignof(T));
    return block != nullptr ? static_cast<T*>(block) : std::allocator<T>().allocate(count);
  }

  void deallocate(T* block, std::size_t count) noexcept {
    if (!detail::release_remote(static_cast<void*>(block))) {
      std::allocator<T>().deallocate(block, count);
    }
  }

  template <class Other>
  constexpr bool operator==(const allocator<Other>& /*other*/) const noexcept {
    return true;
  }
};

template <class T>
using vector = std::vector<T, allocator<T>>;

}  // namespace tilecast
