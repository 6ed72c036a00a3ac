// A handle on an operation that is under way.
#pragma once

#include <utility>

#include "tilecast/detail/calls.hpp"

namespace tilecast {

/// The operation's buffers belong to it until `wait` returns or `test` says true. It moves on
/// whenever this core waits or tests inside the library. The destructor waits.
class [[nodiscard]] Request {
 public:
  Request() = default;
  explicit Request(detail::Pending* pending) : pending_(pending) {}
  Request(Request&& other) noexcept
      : pending_(std::exchange(other.pending_, nullptr)), received_(other.received_) {}
  Request& operator=(Request&& other) noexcept {
    std::swap(pending_, other.pending_);
    std::swap(received_, other.received_);
    return *this;
  }
  ~Request() {
    if (pending_ == nullptr) return;
    if (detail::unwinding()) {
      abandon();
    } else {
      wait({nullptr, 0});
    }
  }

  /// True if the operation is complete. It never waits for another core.
  [[nodiscard]] bool test(detail::Site site = {});
  /// After a receive, the result says what came.
  Received wait(detail::Site site = {});

 private:
  void abandon();

  detail::Pending* pending_ = nullptr;
  Received received_;
};

}  // namespace tilecast
