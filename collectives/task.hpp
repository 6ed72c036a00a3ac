// One call of a collective, planned and ready to run.
#pragma once

#include <cstddef>
#include <cstdint>

#include "collectives/schedule.hpp"

namespace tilecast::collectives {

struct Buffers {
  const std::byte* input = nullptr;
  std::byte* output = nullptr;
  std::byte* scratch = nullptr;

  [[nodiscard]] std::byte* at(const Block& block) const {
    if (block.buffer == Buffer::scratch) return scratch + block.offset;
    // No schedule writes its input: the verifier sees to that.
    return (block.buffer == Buffer::output ? output : const_cast<std::byte*>(input)) + block.offset;
  }
};

struct Task {
  Problem problem;
  Plan plan;
  Buffers buffers;
  mpb::Combiner combiner;
};

/// True if two ranges of memory have a byte in common.
inline bool overlap(const std::byte* first, std::size_t first_bytes, const std::byte* second,
                    std::size_t second_bytes) {
  const auto a = reinterpret_cast<std::uintptr_t>(first);
  const auto b = reinterpret_cast<std::uintptr_t>(second);
  return a < b ? b - a < first_bytes && second_bytes > 0 : a - b < second_bytes && first_bytes > 0;
}

}  // namespace tilecast::collectives
