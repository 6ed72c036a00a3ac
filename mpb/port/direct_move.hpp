// The data half of a move, for ports that reach every MPB through plain pointers.
#pragma once

#include <cstddef>

#include "mpb/port/move.hpp"

namespace tilecast::mpb {

/// `from` is the move's source and `to_address` its MPB target or null, both as pointers.
inline void move_bytes(const Move& move, const std::byte* from, std::byte* to_address) {
  if (move.bytes == 0) return;
  // The private target comes first, so that a second copy reads cached lines.
  std::byte* const first = move.to_private != nullptr ? move.to_private : to_address;
  if (const Combiner* combiner = move.fold.combiner) {
    const std::byte* left = move.fold.operand_first ? move.fold.operand : from;
    const std::byte* right = move.fold.operand_first ? from : move.fold.operand;
    combiner->kernel(first, left, right, move.bytes / combiner->element_bytes, combiner->context);
  } else {
    __builtin_memcpy(first, from, move.bytes);
  }
  if (to_address != nullptr && to_address != first) __builtin_memcpy(to_address, first, move.bytes);
}

}  // namespace tilecast::mpb
