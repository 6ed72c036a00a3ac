// Shared pages are not copied on write, so a forked child would share them with its parent. The
// parent copies them before the fork, and the child maps that copy in their place.
#pragma once

#include <cstddef>
#include <span>

#include "base/mapping/sparse_memory.hpp"

namespace tilecast::base {

/// Its functions are for the three handlers of `pthread_atfork`. They end the process with a
/// message if the child cannot have its copy.
class ForkCopy {
 public:
  /// `pages` of `memory` are mapped at `mapped`, which may be `pages` themselves.
  ForkCopy(SparseMemory& memory, std::span<const std::byte> pages, std::byte* mapped)
      : memory_(memory), pages_(pages), mapped_(mapped) {}

  void before_fork();
  void after_fork_in_parent();
  void after_fork_in_child();

 private:
  SparseMemory& memory_;
  std::span<const std::byte> pages_;
  std::byte* mapped_;
  void* copy_ = nullptr;
};

}  // namespace tilecast::base
