// Moves a program's global and static variables into remote memory, where they keep their addresses
// and their values. A forked child gets its own copy of them.
#pragma once

#include <cstddef>
#include <span>

#include "base/mapping/sparse_memory.hpp"

namespace tilecast::hosted {

struct Statics {
  std::span<std::byte> variables;  ///< Whole pages.
  std::size_t offset = 0;          ///< Theirs, in the core's part of remote memory.
  /// From the program's first byte to its variables. Constants lie here.
  std::span<const std::byte> constants;
};

/// Call it once, while no other thread stores to the variables. Those of shared libraries stay
/// where they are. It throws a `std::runtime_error` if they do not fit.
Statics share_statics(base::SparseMemory& memory, std::size_t part);

}  // namespace tilecast::hosted
