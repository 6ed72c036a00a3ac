// An atomic operation on a word of remote memory.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "mpb/port/move.hpp"

namespace tilecast::mpb {

struct Atomic {
  enum class Op : std::uint8_t { add, bit_and, bit_or, bit_xor, exchange, compare_exchange };

  Address word;             ///< Aligned to its length.
  std::uint32_t bytes = 8;  ///< 4 or 8. Values of 4 bytes are extended with zeros.
  Op op = Op::add;
  std::uint64_t operand = 0;  ///< For the exchanges, the new value.
  std::uint64_t expected = 0;

  /// What the word holds afterwards, if it held `old`.
  [[nodiscard]] constexpr std::uint64_t result(std::uint64_t old) const {
    switch (op) {
      case Op::add:
        return bytes == 4 ? static_cast<std::uint32_t>(old + operand) : old + operand;
      case Op::bit_and:
        return old & operand;
      case Op::bit_or:
        return old | operand;
      case Op::bit_xor:
        return old ^ operand;
      case Op::compare_exchange:
        return old == expected ? operand : old;
      case Op::exchange:
        break;
    }
    return operand;
  }
};

template <class Word>
Word apply_to(Word& target, const Atomic& atomic) {
  const std::atomic_ref word(target);
  if (atomic.op == Atomic::Op::add) return word.fetch_add(static_cast<Word>(atomic.operand));
  Word old = word.load();
  // An operation that changes nothing is a poll, and leaves the line in the other cores' caches.
  while (atomic.result(old) != old &&
         !word.compare_exchange_weak(old, static_cast<Word>(atomic.result(old)))) {
  }
  return old;
}

/// For a port whose processor has atomic instructions. Returns what the word held before.
inline std::uint64_t apply_at(std::byte* word, const Atomic& atomic) {
  if (atomic.bytes == 4) return apply_to(*reinterpret_cast<std::uint32_t*>(word), atomic);
  return apply_to(*reinterpret_cast<std::uint64_t*>(word), atomic);
}

}  // namespace tilecast::mpb
