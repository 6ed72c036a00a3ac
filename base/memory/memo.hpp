// Keeps the tables that pure functions have computed. When it is full it drops them all, which
// costs only the time to compute them again.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>

#include "base/hash/scramble.hpp"
#include "base/memory/arena.hpp"
#include "base/memory/uninitialised.hpp"

namespace tilecast::base {

class Memo {
 public:
  using Key = std::array<std::uint64_t, 2>;

  /// A core's memo has one part in so many of its arena.
  static constexpr std::size_t arena_share = 16;
  static constexpr std::size_t usual_bytes = (Arena::usual_bytes - Arena::alignment) / arena_share;
  static constexpr std::size_t usual_tables = 32;

  /// It touches only as much of `memory` as its tables need.
  explicit Memo(std::span<std::byte> memory, std::size_t most_tables = usual_tables)
      : memory_(memory), most_tables_(most_tables) {}
  Memo(const Memo&) = delete;
  Memo& operator=(const Memo&) = delete;
  ~Memo() = default;

  /// For one table and its working space. It is no more in a memo that many cores share, so that
  /// sharing changes no decision.
  [[nodiscard]] std::size_t room() const {
    return std::max(std::min(memory_.size(), usual_bytes), entry_bytes) - entry_bytes;
  }

  /// `make(kept, working)` gets two arenas of those sizes, which add up to at most `room()`, and
  /// returns a table that lies in the first.
  template <class Table, class Make>
  const Table& add(const Key& key, std::size_t kept_bytes, std::size_t working_bytes,
                   const Make& make) {
    kept_bytes += entry_bytes;
    if (tables_ == most_tables_ || used_ + kept_bytes + working_bytes > memory_.size()) {
      buckets_ = {};
      used_ = tables_ = 0;
    }
    Arena kept(memory_.subspan(used_, kept_bytes));
    Arena working(memory_.subspan(used_ + kept_bytes, working_bytes));
    used_ += kept_bytes;
    ++tables_;
    const Entry*& first = buckets_[bucket_of(key)];
    const Table& table = make(kept, working);
    first = new (kept.allocate(sizeof(Entry))) Entry{key, &table, first};
    return table;
  }

  /// Null if there is no such table. It is valid until the next `add`.
  template <class Table>
  [[nodiscard]] const Table* find(const Key& key) const {
    const Entry* entry = buckets_[bucket_of(key)];
    while (entry != nullptr && entry->key != key) entry = entry->next;
    return entry != nullptr ? static_cast<const Table*>(entry->table) : nullptr;
  }

 private:
  struct Entry {
    Key key = {};
    const void* table = nullptr;
    const Entry* next = nullptr;
  };
  static constexpr std::size_t entry_bytes = Arena::alignment;

  [[nodiscard]] std::size_t bucket_of(const Key& key) const {
    return static_cast<std::size_t>(scramble(key[0] * golden_step + key[1]) % buckets_.size());
  }

  std::span<std::byte> memory_;
  std::size_t most_tables_;
  std::size_t used_ = 0;
  std::size_t tables_ = 0;
  std::array<const Entry*, 64> buckets_ = {};
};

/// A memo with its own memory, for whoever has no arena. It is too large for a stack.
struct OwningMemo {
  Uninitialised<std::byte, Memo::usual_bytes> memory;
  Memo memo;

  OwningMemo() : memo({memory.data(), Memo::usual_bytes}) {}
};

}  // namespace tilecast::base
