// A hash table of queues. Finding a key's oldest item, appending and removing take constant time on
// average, however many items share a key. It probes linearly, and keeps each key's hash, so that
// a search touches no item but the one that it finds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "base/hash/scramble.hpp"
#include "base/memory/arena.hpp"
#include "rma/messages/allocation.hpp"

namespace tilecast::rma::messages {

struct Key {
  std::uint64_t context = 0;
  int core = 0;
  int tag = 0;

  friend bool operator==(const Key&, const Key&) = default;
};

/// An item's place in one queue. The items of a key form a circle.
template <class T>
struct Entry {
  T* previous = nullptr;
  T* next = nullptr;

  [[nodiscard]] bool is_queued() const { return next != nullptr; }
};

#pragma GCC diagnostic push
#if !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Wdangling-pointer"  // As in intrusive_list.hpp.
#endif

/// An `Index` gives an item's `entry`, and its `key`, which must not change while it is queued.
template <class T, class Index, mpb::Port P>
class KeyedQueues {
 public:
  KeyedQueues(P& port, base::Arena& arena, Index index = {})
      : port_(port), arena_(arena), index_(index) {}
  KeyedQueues(const KeyedQueues&) = delete;
  KeyedQueues& operator=(const KeyedQueues&) = delete;

  [[nodiscard]] bool empty() const { return keys_ == 0; }
  [[nodiscard]] T* oldest(const Key& key) { return empty() ? nullptr : buckets_[find(key)].first; }

  /// The length of a key's queue, or `most` if that is less.
  [[nodiscard]] std::uint32_t count(const Key& key, std::uint32_t most) {
    T* const first = oldest(key);
    if (first == nullptr) return 0;
    std::uint32_t count = 1;
    for (T* at = next(*first); at != first && count < most; at = next(*at)) ++count;
    return count;
  }

  /// Visits every item, and those of one key from the oldest on.
  template <class Visit>
  void for_each(Visit visit) {
    for (const Bucket& bucket : buckets_) {
      for (T* at = bucket.first; at != nullptr;
           at = next(*at) != bucket.first ? next(*at) : nullptr) {
        visit(*at);
      }
    }
  }

  void append(T& item) {
    const Key key = index_.key(item);
    Bucket& bucket = buckets_[find(key)];
    if (T* const first = bucket.first) {
      T* const last = std::exchange(index_.entry(*first).previous, &item);
      index_.entry(*last).next = &item;
      index_.entry(item) = {.previous = last, .next = first};
      return;
    }
    index_.entry(item) = {.previous = &item, .next = &item};
    bucket = {hash_of(key), &item};
    if (++keys_ > buckets_.size() / 2) grow();
  }

  void remove(T& item) {
    const std::size_t at = find(index_.key(item));
    const Entry<T> entry = std::exchange(index_.entry(item), {});
    if (entry.next == &item) return erase(at);
    index_.entry(*entry.previous).next = entry.next;
    index_.entry(*entry.next).previous = entry.previous;
    if (buckets_[at].first == &item) buckets_[at].first = entry.next;
  }

 private:
  struct Bucket {
    std::size_t hash = 0;
    T* first = nullptr;  ///< The key's oldest item; null if the bucket is free.
  };

  [[nodiscard]] T* next(T& item) const { return index_.entry(item).next; }

  static std::size_t hash_of(const Key& key) {
    const std::uint64_t pair = std::uint64_t{static_cast<std::uint32_t>(key.core)} << 32U |
                               static_cast<std::uint32_t>(key.tag);
    return static_cast<std::size_t>(base::scramble(key.context * base::golden_step + pair));
  }

  [[nodiscard]] std::size_t wrap(std::size_t index) const { return index & (buckets_.size() - 1); }

  /// The key's bucket, or else the free one that it would get.
  [[nodiscard]] std::size_t find(const Key& key) const {
    const std::size_t hash = hash_of(key);
    for (std::size_t index = wrap(hash);; index = wrap(index + 1)) {
      const Bucket& bucket = buckets_[index];
      if (bucket.first == nullptr || (bucket.hash == hash && index_.key(*bucket.first) == key)) {
        return index;
      }
    }
  }

  /// Later keys move up into the hole, unless that lies before their own bucket.
  void erase(std::size_t hole) {
    for (std::size_t at = wrap(hole + 1); buckets_[at].first != nullptr; at = wrap(at + 1)) {
      if (wrap(at - buckets_[at].hash) < wrap(at - hole)) continue;
      buckets_[hole] = buckets_[at];
      hole = at;
    }
    buckets_[hole] = {};
    --keys_;
  }

  [[gnu::noinline]] void grow() {
    const std::span<Bucket> old = buckets_;
    buckets_ = allocate_array<Bucket>(port_, arena_, 2 * old.size());
    for (const Bucket& bucket : old) {
      if (bucket.first == nullptr) continue;
      std::size_t index = wrap(bucket.hash);
      while (buckets_[index].first != nullptr) index = wrap(index + 1);
      buckets_[index] = bucket;
    }
    if (old.data() != first_buckets_.data()) arena_.release(old.data());
  }

  P& port_;
  base::Arena& arena_;
  Index index_;
  std::array<Bucket, 4> first_buckets_{};
  std::span<Bucket> buckets_{first_buckets_};
  std::size_t keys_ = 0;
};

#pragma GCC diagnostic pop

}  // namespace tilecast::rma::messages
