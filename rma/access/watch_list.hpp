// How operations that are under way share one core: each goes as far as it can without waiting,
// and names the flags that stopped it. The core then waits for any of those.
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

/// Lends lines of this core's MPB that only this core writes. Sends borrow the slots of the world's
/// collectives in this way. A collective cannot begin while they are out, so they may be kept only
/// while their return needs no new call on any other core, or during a blocking call.
class Lender {
 public:
  /// Empty if there is nothing to lend now. With `patient` it may wait for the readers of an
  /// earlier collective to finish.
  virtual Extent lend(bool patient) = 0;
  virtual void take_back() = 0;

 protected:
  ~Lender() = default;
};

}  // namespace tilecast::rma
