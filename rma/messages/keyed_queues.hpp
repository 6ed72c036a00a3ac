// A hash table of queues. Finding a key's oldest item, appending and removing take constant time on
// average, however many items share a key. It probes linearly, and keeps each key's hash, so that
// a search touches no item but the one that it finds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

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

/// An item's place in one queue. The entries of a key form a circle.
template <class T>
struct Entry {
  Key key = {};
  T* item = nullptr;  ///< Null while it is in no queue.
  Entry* previous = nullptr;
  Entry* next = nullptr;
};

#pragma GCC diagnostic push
#if !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Wdangling-pointer"  // As in list.hpp.
#endif

template <class T, mpb::Port P>
class KeyedQueues {
 public:
  KeyedQueues(P& port, base::Arena& arena) : port_(port), arena_(arena) {}
  KeyedQueues(const KeyedQueues&) = delete;
  KeyedQueues& operator=(const KeyedQueues&) = delete;

  [[nodiscard]] T* oldest(const Key& key) {
    const Entry<T>* const entry = keys_ == 0 ? nullptr : buckets_[find(key)].first;
    return entry != nullptr ? entry->item : nullptr;
  }

  /// The length of a key's queue, or `most` if that is less.
  [[nodiscard]] std::uint32_t count(const Key& key, std::uint32_t most) {
    const Entry<T>* const first = buckets_[find(key)].first;
    if (first == nullptr) return 0;
    std::uint32_t count = 1;
    for (const Entry<T>* at = first->next; at != first && count < most; at = at->next) ++count;
    return count;
  }

  void append(Entry<T>& entry, const Key& key, T& item) {
    Bucket& bucket = buckets_[find(key)];
    if (Entry<T>* const first = bucket.first) {
      entry = {.key = key, .item = &item, .previous = first->previous, .next = first};
      entry.previous->next = &entry;
      first->previous = &entry;
      return;
    }
    entry = {.key = key, .item = &item, .previous = &entry, .next = &entry};
    bucket = {hash_of(key), &entry};
    if (++keys_ > buckets_.size() / 2) grow();
  }

  void remove(Entry<T>& entry) {
    const std::size_t index = find(entry.key);
    entry.item = nullptr;
    if (entry.next == &entry) return erase(index);
    entry.previous->next = entry.next;
    entry.next->previous = entry.previous;
    if (buckets_[index].first == &entry) buckets_[index].first = entry.next;
  }

 private:
  struct Bucket {
    std::size_t hash = 0;
    Entry<T>* first = nullptr;  ///< The key's oldest entry; null if the bucket is free.
  };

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
      if (bucket.first == nullptr || (bucket.hash == hash && bucket.first->key == key))
        return index;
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
  std::array<Bucket, 16> first_buckets_{};
  std::span<Bucket> buckets_{first_buckets_};
  std::size_t keys_ = 0;
};

#pragma GCC diagnostic pop

}  // namespace tilecast::rma::messages
