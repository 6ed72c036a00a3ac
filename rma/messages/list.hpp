// A doubly linked list whose links lie in its items.
#pragma once

#include <cstddef>

namespace tilecast::rma::messages {

template <class T>
struct Link {
  T* previous = nullptr;
  T* next = nullptr;
  bool listed = false;
};

// A blocking call takes its operation off every list before it returns, which GCC cannot see.
#pragma GCC diagnostic push
#if !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif

template <class T, Link<T> T::* link>
class List {
 public:
  [[nodiscard]] bool empty() const { return first_ == nullptr; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T* first() const { return first_; }
  [[nodiscard]] static T* next(const T& item) { return (item.*link).next; }

  /// Does nothing if the item is on a list through this link already.
  void append(T& item) {
    if ((item.*link).listed) return;
    item.*link = {.previous = last_, .listed = true};
    (empty() ? first_ : (last_->*link).next) = &item;
    last_ = &item;
    ++size_;
  }

  /// Does nothing if the item is on no list.
  void remove(T& item) {
    const Link<T> old = item.*link;
    if (!old.listed) return;
    (old.previous == nullptr ? first_ : (old.previous->*link).next) = old.next;
    (old.next == nullptr ? last_ : (old.next->*link).previous) = old.previous;
    item.*link = {};
    --size_;
  }

 private:
  T* first_ = nullptr;
  T* last_ = nullptr;
  std::size_t size_ = 0;
};

#pragma GCC diagnostic pop

}  // namespace tilecast::rma::messages
