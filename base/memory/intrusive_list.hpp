// A list whose links lie in its elements. An element leaves it in constant time.
#pragma once

namespace tilecast::base {

// A call may list an object on its stack, and unlink it before it returns. GCC cannot see that.
#pragma GCC diagnostic push
#if !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif

/// The base class of an element, which is in one list at most.
class ListLink {
 public:
  ListLink() = default;
  ListLink(const ListLink&) = delete;
  ListLink& operator=(const ListLink&) = delete;

  /// Does nothing if it is in no list.
  void unlink() {
    if (next_ == nullptr) return;
    next_->previous_ = previous_;
    previous_->next_ = next_;
    next_ = previous_ = nullptr;
  }

 private:
  template <class T, class Link>
  friend class IntrusiveList;

  void move_before(ListLink& other) {
    unlink();
    next_ = &other;
    previous_ = other.previous_;
    previous_->next_ = other.previous_ = this;
  }

  ListLink* next_ = nullptr;
  ListLink* previous_ = nullptr;
};

/// An element that is in several lists at once has a base class for each, derived from `ListLink`.
/// `Link` names this list's.
template <class T, class Link = ListLink>
class IntrusiveList {
 public:
  IntrusiveList() { ends_.next_ = ends_.previous_ = &ends_; }

  [[nodiscard]] bool empty() const { return ends_.next_ == &ends_; }
  // These two are null if there is no such element.
  [[nodiscard]] T* front() const { return element_at(ends_.next_); }
  [[nodiscard]] T* next(const Link& element) const { return element_at(element.next_); }

  /// These take the element out of the list that it was in.
  void push_back(Link& element) { element.move_before(ends_); }
  void push_front(Link& element) {
    element.unlink();
    element.move_before(*ends_.next_);
  }
  /// As `push_back`, but an element that is in a list keeps its place.
  void add(Link& element) {
    if (!is_listed(element)) push_back(element);
  }

  // These two are about whichever list the link is in.
  [[nodiscard]] static bool is_listed(const Link& element) { return element.next_ != nullptr; }
  static void remove(Link& element) { element.unlink(); }

 private:
  [[nodiscard]] T* element_at(ListLink* link) const {
    return link == &ends_ ? nullptr : static_cast<T*>(static_cast<Link*>(link));
  }

  ListLink ends_;
};

#pragma GCC diagnostic pop

}  // namespace tilecast::base
