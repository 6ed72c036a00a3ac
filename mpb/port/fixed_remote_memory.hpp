// `commit` for a port whose remote memory is always there.
#pragma once

#include <cstddef>
#include <span>

#include "base/text/text.hpp"

namespace tilecast::mpb {

inline base::Text commit_within(std::span<std::byte> memory, std::size_t offset,
                                std::size_t bytes) {
  if (offset > memory.size() || bytes > memory.size() - offset) {
    return base::Text("a core has ", memory.size(), " bytes of it in all");
  }
  __builtin_memset(memory.data() + offset, 0, bytes);
  return base::Text();
}

}  // namespace tilecast::mpb
