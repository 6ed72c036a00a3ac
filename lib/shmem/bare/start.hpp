// What a port supplies so that OpenSHMEM runs on it. Each core must have its own global variables.
#pragma once

#include <cstddef>
#include <span>

#include "lib/runtime/backend.hpp"

namespace tilecast::shmem {

struct Start {
  lib::Backend* backend = nullptr;  ///< It lasts until the job ends.
  /// The program's global and static variables, if they lie in remote memory at that offset.
  /// Otherwise only the heap is symmetric.
  std::span<std::byte> variables = {};
  std::size_t variables_offset = 0;
  std::span<const std::byte> constants = {};  ///< A get of these takes the core's own.
  void (*end_job)(int status) = nullptr;      ///< Ends all cores, and does not return.
};

/// The port defines it. Each core calls it once.
Start start_port();

}  // namespace tilecast::shmem
