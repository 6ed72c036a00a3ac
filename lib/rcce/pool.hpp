// Hands out parts of a range of offsets. Cores that make the same calls get the same parts, with
// no word exchanged.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <optional>

#include "lib/cxx/calls/arguments.hpp"
#include "lib/rcce/session.hpp"

namespace tilecast::rcce {

class Pool {
 public:
  constexpr Pool() = default;
  constexpr Pool(std::size_t begin, std::size_t end) : begin_(begin), end_(end) {}

  [[nodiscard]] bool empty() const { return begin_ == end_; }

  /// The lowest place that fits.
  std::optional<std::size_t> take_low(std::size_t bytes) {
    std::optional<Place> found;
    for_each_gap([&](Part** link, std::size_t begin, std::size_t end) {
      if (!found && end - begin >= bytes) found = {link, begin};
    });
    return take(found, bytes);
  }

  /// The highest place that fits and is a multiple of `bytes`.
  std::optional<std::size_t> take_high(std::size_t bytes) {
    std::optional<Place> found;
    for_each_gap([&](Part** link, std::size_t begin, std::size_t end) {
      if (end / bytes * bytes >= begin + bytes) found = {link, end / bytes * bytes - bytes};
    });
    return take(found, bytes);
  }

  [[nodiscard]] std::size_t widest_gap() {
    std::size_t widest = 0;
    for_each_gap([&](Part** /*link*/, std::size_t begin, std::size_t end) {
      widest = std::max(widest, end - begin);
    });
    return widest;
  }

  /// Records a part that lies outside the pool's range, for a pool that has none.
  void adopt(std::size_t offset, std::size_t bytes) { take(Place{&first_, offset}, bytes); }

  /// False if no part begins there.
  bool give_back(std::size_t offset) {
    Part** link = &first_;
    while (*link != nullptr && (*link)->offset != offset) link = &(*link)->next;
    Part* const part = *link;
    if (part == nullptr) return false;
    *link = part->next;
    backend().arena().release(part);
    return true;
  }

  /// True if one part has all of these bytes.
  [[nodiscard]] bool holds(std::size_t offset, std::size_t bytes) const {
    for (const Part* part = first_; part != nullptr; part = part->next) {
      const std::size_t skipped = offset - part->offset;
      if (skipped < part->bytes) return bytes <= part->bytes - skipped;
    }
    return false;
  }

 private:
  struct Part {
    std::size_t offset = 0;
    std::size_t bytes = 0;
    Part* next = nullptr;  ///< The next higher.
  };

  struct Place {
    Part** link = nullptr;
    std::size_t offset = 0;
  };

  template <class Visit>
  void for_each_gap(Visit visit) {
    std::size_t begin = begin_;
    Part** link = &first_;
    for (; *link != nullptr; link = &(*link)->next) {
      visit(link, begin, (*link)->offset);
      begin = (*link)->offset + (*link)->bytes;
    }
    visit(link, begin, end_);
  }

  static std::optional<std::size_t> take(std::optional<Place> place, std::size_t bytes) {
    if (!place) return std::nullopt;
    *place->link = new (lib::reserve_private(backend(), sizeof(Part)))
        Part{place->offset, bytes, *place->link};
    return place->offset;
  }

  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  Part* first_ = nullptr;
};

}  // namespace tilecast::rcce
