// A hash table of queues. Finding a key's oldest item, appending and removing take constant time on
// average, however many items share a key.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/hash/scramble.hpp"
#include "base/memory/arena.hpp"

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
  Entry* next_key = nullptr;  ///< In a key's oldest entry: that of the bucket's next key.
};

#pragma GCC diagnostic push
#if !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Wdangling-pointer"  // As in list.hpp.
#endif

template <class T>
class KeyedQueues {
 public:
  explicit KeyedQueues(base::Arena& arena) : arena_(arena) {}
  KeyedQueues(const KeyedQueues&) = delete;
  KeyedQueues& operator=(const KeyedQueues&) = delete;

  [[nodiscard]] T* oldest(const Key& key) {
    const Entry<T>* const entry = keys_ == 0 ? nullptr : link_to(key);
    return entry != nullptr ? entry->item : nullptr;
  }

  /// The length of a key's queue, or `most` if that is less.
  [[nodiscard]] std::uint32_t count(const Key& key, std::uint32_t most) {
    const Entry<T>* const first = link_to(key);
    if (first == nullptr) return 0;
    std::uint32_t count = 1;
    for (const Entry<T>* at = first->next; at != first && count < most; at = at->next) ++count;
    return count;
  }

  void append(Entry<T>& entry, const Key& key, T& item) {
    Entry<T>*& first = link_to(key);
    if (first != nullptr) {
      entry = {.key = key, .item = &item, .previous = first->previous, .next = first};
      first->previous = first->previous->next = &entry;
      return;
    }
    entry = {.key = key, .item = &item, .previous = &entry, .next = &entry};
    first = &entry;
    if (++keys_ > buckets_.size()) grow();
  }

  void remove(Entry<T>& entry) {
    Entry<T>*& first = link_to(entry.key);
    entry.item = nullptr;
    if (entry.next == &entry) {
      first = entry.next_key;
      --keys_;
      return;
    }
    entry.previous->next = entry.next;
    entry.next->previous = entry.previous;
    if (first != &entry) return;
    entry.next->next_key = entry.next_key;
    first = entry.next;
  }

 private:
  Entry<T>*& bucket_of(const Key& key) {
    const std::uint64_t pair = std::uint64_t{static_cast<std::uint32_t>(key.core)} << 32U |
                               static_cast<std::uint32_t>(key.tag);
    const std::uint64_t hash = base::scramble(key.context * base::golden_step + pair);
    return buckets_[static_cast<std::size_t>(hash) & (buckets_.size() - 1)];
  }

  /// The link to the key's oldest entry, or else the null one at the end of its bucket.
  Entry<T>*& link_to(const Key& key) {
    Entry<T>** link = &bucket_of(key);
    while (*link != nullptr && (*link)->key != key) link = &(*link)->next_key;
    return *link;
  }

  /// If the arena is full, the table stays as it is, and only gets slower.
  [[gnu::noinline]] void grow() {
    const std::span<Entry<T>*> old = buckets_;
    const auto larger = arena_.make_array<Entry<T>*>(4 * old.size());
    if (larger.empty()) return;
    std::fill(larger.begin(), larger.end(), nullptr);
    buckets_ = larger;
    for (Entry<T>* next : old) {
      while (Entry<T>* const entry = next) {
        next = entry->next_key;
        Entry<T>*& bucket = bucket_of(entry->key);
        entry->next_key = bucket;
        bucket = entry;
      }
    }
    if (old.data() != first_buckets_.data()) arena_.release(static_cast<void*>(old.data()));
  }

  base::Arena& arena_;
  std::array<Entry<T>*, 16> first_buckets_{};
  std::span<Entry<T>*> buckets_{first_buckets_};
  std::size_t keys_ = 0;
};

#pragma GCC diagnostic pop

}  // namespace tilecast::rma::messages
