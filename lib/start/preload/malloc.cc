// The library that --shared-heap preloads. It passes every call on to the next allocator, until the
// program's copy of tilecast installs hooks. From then on those get the long blocks.
#include <dlfcn.h>
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>

#include "lib/start/preload/hooks.hpp"

namespace tilecast::hosted {
namespace {

std::atomic<const HeapHooks*> installed;

/// Calls the next definition of `own`.
template <auto own, class... Arguments>
auto call_next(const char* name, Arguments... arguments) {
  using Result = decltype(own(arguments...));
  static constinit std::atomic<void*> next = nullptr;
  // `dlsym` may allocate, and copes with a failure.
  [[gnu::tls_model("initial-exec")]] static constinit thread_local bool searching = false;
  if (next.load(std::memory_order_relaxed) == nullptr) [[unlikely]] {
    if (searching) return Result();
    searching = true;
    next = dlsym(RTLD_NEXT, name);
    searching = false;
  }
  return reinterpret_cast<Result (*)(Arguments...)>(next.load(std::memory_order_relaxed))(
      arguments...);
}

/// Null if the next allocator is to serve the call, or to refuse its arguments.
void* remote_block(std::size_t bytes, std::size_t alignment = 1, bool zeroed = false) {
  if (bytes < shortest_remote_block || !std::has_single_bit(alignment)) return nullptr;
  const HeapHooks* const hooks = installed.load(std::memory_order_acquire);
  return hooks != nullptr ? hooks->allocate(bytes, alignment, zeroed) : nullptr;
}

/// Null for a block of the next allocator.
const HeapHooks* owner_of(const void* block) {
  const HeapHooks* const hooks = installed.load(std::memory_order_acquire);
  const std::less<const void*> below;
  return hooks != nullptr && !below(block, hooks->begin) && below(block, hooks->end) ? hooks
                                                                                     : nullptr;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
extern "C" {

bool tilecast_install_heap_hooks(const HeapHooks* hooks) {
  // Another allocator may also define the C library's own name for `malloc`, so ask that library.
  void* const libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
  if (libc == nullptr || dlsym(RTLD_NEXT, "malloc") != dlsym(libc, "malloc")) return false;
  installed.store(hooks, std::memory_order_release);
  return true;
}

void* malloc(std::size_t bytes) noexcept {
  void* const block = remote_block(bytes);
  return block != nullptr ? block : call_next<::malloc>("malloc", bytes);
}

void* calloc(std::size_t count, std::size_t each) noexcept {
  std::size_t bytes = 0;
  void* const block =
      __builtin_mul_overflow(count, each, &bytes) ? nullptr : remote_block(bytes, 1, true);
  return block != nullptr ? block : call_next<::calloc>("calloc", count, each);
}

void* memalign(std::size_t alignment, std::size_t bytes) noexcept {
  void* const block = remote_block(bytes, alignment);
  return block != nullptr ? block : call_next<::memalign>("memalign", alignment, bytes);
}

void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  void* const block = remote_block(bytes, alignment);
  return block != nullptr ? block : call_next<::aligned_alloc>("aligned_alloc", alignment, bytes);
}

int posix_memalign(void** result, std::size_t alignment, std::size_t bytes) noexcept {
  void* const block = alignment >= sizeof(void*) ? remote_block(bytes, alignment) : nullptr;
  if (block == nullptr)
    return call_next<::posix_memalign>("posix_memalign", result, alignment, bytes);
  *result = block;
  return 0;
}

void free(void* block) noexcept {
  if (const HeapHooks* const hooks = owner_of(block)) return hooks->release(block);
  if (block != nullptr) call_next<::free>("free", block);
}

std::size_t malloc_usable_size(void* block) noexcept {
  if (const HeapHooks* const hooks = owner_of(block)) return hooks->usable_bytes(block);
  return call_next<::malloc_usable_size>("malloc_usable_size", block);
}

void* realloc(void* block, std::size_t bytes) noexcept {
  if (block == nullptr) return malloc(bytes);
  const bool is_remote = owner_of(block) != nullptr;
  if (!is_remote && (bytes < shortest_remote_block || installed == nullptr)) {
    return call_next<::realloc>("realloc", block, bytes);
  }
  if (bytes == 0) {
    free(block);
    return nullptr;
  }
  const std::size_t usable = malloc_usable_size(block);
  if (is_remote && bytes <= usable && bytes >= usable / 2) return block;

  // A block that grows gets room to spare, or growing in small steps would take quadratic time.
  void* moved = remote_block(bytes > usable ? std::max(bytes, usable + usable / 2) : bytes);
  if (moved == nullptr && !is_remote) return call_next<::realloc>("realloc", block, bytes);
  if (moved == nullptr) moved = call_next<::malloc>("malloc", bytes);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, block, std::min(bytes, usable));
  free(block);
  return moved;
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace tilecast::hosted
