// A native core's heap in remote memory, for `tilecast::allocator` and --shared-heap. A process has
// at most one, which lasts until it exits. It is thread-safe, and a forked child gets its own copy.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "base/mapping/sparse_memory.hpp"

namespace tilecast::hosted::remote_heap {

/// Opens the heap in a part of `memory`. Throws a `std::runtime_error` that says why it cannot.
void open(std::shared_ptr<base::SparseMemory> memory, std::size_t part);

/// Empty unless it is open.
std::span<const std::byte> range() noexcept;
bool holds(const void* block) noexcept;

/// Null if the heap is not open, or it or the host is full. `alignment` is a power of two.
void* allocate(std::size_t bytes, std::size_t alignment, bool zeroed) noexcept;
void release(void* block) noexcept;
std::size_t usable_bytes(const void* block) noexcept;

}  // namespace tilecast::hosted::remote_heap
