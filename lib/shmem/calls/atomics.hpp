// Atomics, and the locks that are made of them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/shmem/calls/teams.hpp"

namespace tilecast::shmem {

using AtomicOp = mpb::Atomic::Op;

struct Update {
  const void* variable;
  std::size_t bytes;
  AtomicOp op;
  std::uint64_t operand = 0;
  std::uint64_t expected = 0;
  void* fetch = nullptr;  ///< Where a non-blocking call leaves the old value.
};

/// Returns the old value.
std::uint64_t atomic(Site site, shmem_ctx_t context, const Update& update, int pe);

void set_lock(Site site, long* lock);
/// True if it took the lock.
bool try_lock(Site site, long* lock);
void clear_lock(Site site, long* lock);

}  // namespace tilecast::shmem
