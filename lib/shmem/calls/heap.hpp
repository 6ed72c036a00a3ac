// The symmetric heap. Each block is one of the runtime's symmetric arrays.
#pragma once

#include <cstddef>

#include "lib/shmem/calls/process.hpp"

namespace tilecast::shmem {

struct BlockRequest {
  std::size_t bytes;
  std::size_t alignment = 1;
  bool in_mpb = false;  ///< If it has room. Only other blocks begin as zeros.
};

// These are collective, and return what OpenSHMEM's calls do.
void* allocate(Site site, const BlockRequest& request);
void* reallocate(Site site, void* block, std::size_t bytes);
void release(Site site, void* block, CallPart part = CallPart::main);

/// For the checker, which might miss a block that the target has yet to free.
void require_not_freed(const Entry& call, const void* first);

/// The most bytes that all blocks together may ask for.
void set_heap_limit(std::size_t bytes);
void release_all_blocks(Site site);

}  // namespace tilecast::shmem
