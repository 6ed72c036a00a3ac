// A list whose links lie in its elements. An element leaves it in constant time.
#pragma once

namespace tilecast::base {

/// The base class of an element, which is in one list at most.
class ListLink {
 public:
  ListLink() = default;
  ListLink(const ListLink&) = delete;
  ListLink& operator=(const ListLink&) = delete;

  /// Does nothing if it is in no list.
  void unlink() {
    next_->previous_ = previous_;
    previous_->next_ = next_;
    next_ = previous_ = this;
  }

 private:
  template <class T>
  friend class IntrusiveList;

  void move_before(ListLink& other) {
    unlink();
    next_ = &other;
    previous_ = other.previous_;
    previous_->next_ = other.previous_ = this;
  }

  ListLink* next_ = this;
  ListLink* previous_ = this;
};

template <class T>
class IntrusiveList {
 public:
  [[nodiscard]] bool empty() const { return ends_.next_ == &ends_; }
  /// Null if the list is empty.
  [[nodiscard]] T* front() const { return empty() ? nullptr : static_cast<T*>(ends_.next_); }

  /// These take the element out of the list that it was in.
  void push_back(T& element) { element.move_before(ends_); }
  void push_front(T& element) {
    element.unlink();
    element.move_before(*ends_.next_);
  }

 private:
  ListLink ends_;
};

}  // namespace tilecast::base
