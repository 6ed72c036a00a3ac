// The data half of a move, for ports that reach every MPB through plain pointers.
#pragma once

#include <atomic>
#include <cstdint>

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

/// Copies 4 or 8 bytes to an aligned word with one store, which follows all earlier ones. `memcpy`
/// may store a word in parts, or twice. False for any other move.
inline bool move_word(const Move& move, const std::byte* from, std::byte* to) {
  const auto store = [&]<class Word>(Word word) {
    __builtin_memcpy(&word, from, sizeof word);
    std::atomic_ref(*reinterpret_cast<Word*>(to)).store(word, std::memory_order_release);
  };
  if ((move.bytes != 4 && move.bytes != 8) || !move.to_address.in_remote_memory() ||
      move.to_address.offset % move.bytes != 0 || move.fold.combiner != nullptr ||
      move.to_private != nullptr) {
    return false;
  }
  move.bytes == 4 ? store(std::uint32_t{}) : store(std::uint64_t{});
  return true;
}

}  // namespace tilecast::mpb
