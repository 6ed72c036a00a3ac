// The private memory that the host hands over at start-up. The portable core has no other heap.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <new>
#include <optional>
#include <span>
#include <type_traits>

#include "base/configuration/configuration.hpp"
#include "base/memory/first_fit.hpp"

namespace tilecast::base {

/// It touches only the memory that it allocates, so a host may supply far more address space than a
/// program will use. Allocating and releasing take constant time, until it is nearly full.
class Arena {
 public:
  static constexpr std::size_t alignment = 64;
  /// Buffers are sized as parts of an arena of at most this. What a host gives beyond it is for
  /// records, whose number only the program bounds.
  static constexpr std::size_t usual_bytes = std::size_t{256} << 20U;

  explicit Arena(std::span<std::byte> memory) {
    const std::size_t skew =
        (0 - header_bytes - reinterpret_cast<std::uintptr_t>(memory.data())) % alignment;
    if (memory.size() < skew + alignment) return;
    begin_ = memory.data() + skew;
    // Rounded so that hosts which align their memory differently still plan alike.
    end_ = capacity_ = (memory.size() - alignment) / alignment * alignment;
  }

  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  /// One part in `parts`, for a buffer or a budget.
  [[nodiscard]] std::size_t part(std::size_t parts) const {
    return std::min(capacity_, usual_bytes - alignment) / parts;
  }

  /// Uninitialised memory, or null if there is not enough.
  [[nodiscard]] void* allocate(std::size_t bytes);
  /// Takes back what `allocate` returned, and may overwrite its first two words; null is ignored.
  void release(void* memory);

  /// As `allocate`, for a table that is never released and mostly unused. It lies at the far end,
  /// so that it does not spread the other allocations over more pages.
  [[nodiscard]] void* set_aside(std::size_t bytes);

  /// `count` default-initialised objects, or none if there is not enough memory.
  template <class T>
    requires std::is_trivially_destructible_v<T>
  [[nodiscard]] std::span<T> make_array(std::size_t count) {
    if (count > capacity_ / sizeof(T)) return {};
    auto* first = static_cast<T*>(allocate(count * sizeof(T)));
    if (first == nullptr) return {};
    for (std::size_t i = 0; i < count; ++i) new (static_cast<void*>(first + i)) T;
    return {first, count};
  }

  /// For memory that cannot hold its own records, such as an MPB: inserts a block whose record
  /// lies in this arena. Returns its offset, or nothing if it does not fit or the arena is full.
  std::optional<std::size_t> insert(const std::optional<FirstFit::Fit>& fit);
  /// Undoes `insert`. Returns the block's length, or 0 if none began at `offset`.
  std::size_t remove(FirstFit& blocks, std::size_t offset);

 private:
  struct Block;
  /// What lies before each allocation.
  static constexpr std::size_t header_bytes = sizeof(std::size_t) + sizeof(void*);

  [[nodiscard]] Block* find_free(std::size_t bytes, bool thoroughly) const;
  void add_free(Block& block);
  void remove_free(Block& block);
  static void resize(Block& block, std::size_t bytes);

  std::byte* begin_ = nullptr;
  std::size_t capacity_ = 0;
  std::size_t end_ = 0;  ///< What lies beyond has been set aside.
  /// Blocks lie end to end up to here. No two neighbours are free, and the last is in use.
  std::size_t used_ = 0;
  Block* last_ = nullptr;
  /// Lists of the free blocks, by the number of bits in their lengths. The small configuration
  /// allocates nothing.
  std::array<Block*, configuration::small ? 1 : std::numeric_limits<std::size_t>::digits + 1>
      free_{};
};

}  // namespace tilecast::base
