// Arrays in remote memory, with atomic operations.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "tilecast/one_sided.hpp"

namespace tilecast {
namespace detail {

enum class AtomicOp : std::uint8_t { add, bit_and, bit_or, bit_xor, exchange, compare_exchange };

struct AtomicCall {
  AtomicOp op = AtomicOp::add;
  std::size_t index = 0;
  int rank = 0;
  std::uint64_t operand = 0;
  std::uint64_t expected = 0;
};

/// Returns the element's earlier bits.
std::uint64_t atomic(const SymmetricArray& array, const AtomicCall& call, Site site);

/// A predicate on the bits of an element, without its type.
struct Condition {
  bool (*holds)(void* predicate, std::uint64_t bits) = nullptr;
  void* predicate = nullptr;
};

/// Returns the bits that met the condition.
std::uint64_t wait_until(const SymmetricArray& array, std::size_t index, Condition condition,
                         Site site);

}  // namespace detail

/// An array in every member's remote memory. Puts, gets and atomics on it complete while its owner
/// computes. Destroying it is collective and synchronises the team.
template <class T>
class Shared : public Buffer<T> {
  using Site = detail::Site;
  using Op = detail::AtomicOp;

 public:
  using Buffer<T>::Buffer;

  // Each of these changes element `index` at `rank` in one indivisible step, after this core's
  // earlier puts and gets, and returns what the element held before.

  T fetch_add(std::size_t index, T value, int rank, Site site = {}) const {
    static_assert(std::is_arithmetic_v<T>, "fetch_add needs integers or floating-point numbers.");
    if constexpr (std::integral<T>) {
      return apply({Op::add, index, rank, bits_of(value)}, site);
    } else {
      for (T guess{};;) {
        const T old = compare_exchange(index, guess, guess + value, rank, site);
        if (bits_of(old) == bits_of(guess)) return old;
        guess = old;
      }
    }
  }
  T fetch_and(std::size_t index, T value, int rank, Site site = {}) const {
    return bitwise({Op::bit_and, index, rank, bits_of(value)}, site);
  }
  T fetch_or(std::size_t index, T value, int rank, Site site = {}) const {
    return bitwise({Op::bit_or, index, rank, bits_of(value)}, site);
  }
  T fetch_xor(std::size_t index, T value, int rank, Site site = {}) const {
    return bitwise({Op::bit_xor, index, rank, bits_of(value)}, site);
  }
  T exchange(std::size_t index, T value, int rank, Site site = {}) const {
    return apply({Op::exchange, index, rank, bits_of(value)}, site);
  }
  /// Stores `desired` if the element has the bits of `expected`.
  T compare_exchange(std::size_t index, T expected, T desired, int rank, Site site = {}) const {
    return apply({Op::compare_exchange, index, rank, bits_of(desired), bits_of(expected)}, site);
  }

  /// Waits until `holds` is true of this core's element `index`, and returns that value. What its
  /// writer had completed before is then visible too.
  template <std::predicate<T> Predicate>
  T wait_until(std::size_t index, Predicate holds, Site site = {}) const {
    static_assert(sizeof(T) <= 8 && std::has_single_bit(sizeof(T)),
                  "wait_until needs elements of 1, 2, 4 or 8 bytes.");
    const auto test = [](void* predicate, std::uint64_t bits) -> bool {
      return (*static_cast<Predicate*>(predicate))(value_of(bits));
    };
    return value_of(detail::wait_until(this->array_, index, {test, &holds}, site));
  }

 private:
  // Every port is little-endian.
  static std::uint64_t bits_of(T value) {
    static_assert(sizeof(T) == 4 || sizeof(T) == 8, "Atomics need elements of 4 or 8 bytes.");
    std::uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    return bits;
  }
  static T value_of(std::uint64_t bits) {
    std::array<std::byte, sizeof(T)> bytes{};
    __builtin_memcpy(bytes.data(), &bits, bytes.size());
    return std::bit_cast<T>(bytes);
  }

  [[nodiscard]] T apply(const detail::AtomicCall& call, Site site) const {
    return value_of(detail::atomic(this->array_, call, site));
  }
  [[nodiscard]] T bitwise(const detail::AtomicCall& call, Site site) const {
    static_assert(std::integral<T>, "fetch_and, fetch_or and fetch_xor need integers.");
    return apply(call, site);
  }
};

}  // namespace tilecast
