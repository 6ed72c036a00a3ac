// The flags that a core's pending operations wait for. Each operation advances as far as it can and
// adds the flags that stopped it, and the core then sleeps until one of them changes.
#pragma once

#include <cstddef>
#include <span>

#include "mpb/port/port.hpp"
#include "rma/access/access.hpp"

namespace tilecast::rma {

class WatchList {
 public:
  explicit WatchList(std::span<mpb::Watch> storage) : storage_(storage) {}

  void add(const mpb::Watch& watch) {
    if (size_ < storage_.size()) {
      storage_[size_++] = watch;
    } else {
      overflowed_ = true;
    }
  }

  /// True if nothing could ever end a wait.
  [[nodiscard]] bool empty() const { return size_ == 0 && !overflowed_; }

  /// What a core may sleep on; none if it must poll.
  [[nodiscard]] std::span<const mpb::Watch> flags() const {
    return storage_.first(overflowed_ ? 0 : size_);
  }

  void clear() {
    size_ = 0;
    overflowed_ = false;
  }

  /// Returns when it is worth trying the operations again, and clears the list.
  template <mpb::Port P>
  void wait(P& port) {
    if (overflowed_ || size_ == 0) {
      port.relax();
    } else {
      port.wait_any(storage_.first(size_));
    }
    clear();
  }

 private:
  std::span<mpb::Watch> storage_;
  std::size_t size_ = 0;
  bool overflowed_ = false;  ///< Then the core must poll.
};

}  // namespace tilecast::rma
