// A handle on an operation that is under way.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include "tilecast/detail/calls.hpp"

namespace tilecast {
namespace detail {

class WaitSet;

}  // namespace detail

/// The operation's buffers belong to it until a wait reports it or `test` says true; the request is
/// then empty. It moves on whenever this core waits or tests inside the library. The destructor
/// waits.
class [[nodiscard]] Request {
 public:
  Request() = default;
  explicit Request(detail::Pending* pending) : pending_(pending) {}
  Request(Request&& other) noexcept : pending_(other.release()), received_(other.received_) {}
  Request& operator=(Request&& other) noexcept {
    detail::Pending* const own = release();
    hold(other.release());
    other.hold(own);
    std::swap(received_, other.received_);
    return *this;
  }
  ~Request() {
    if (set_ != nullptr) leave_set();
    if (pending_ == nullptr) return;
    if (detail::unwinding()) {
      abandon();
    } else {
      wait({nullptr, 0});
    }
  }

  /// True if the operation is complete. It never waits for another core.
  [[nodiscard]] bool test(detail::Site site = {});
  /// After a receive, the result says what came. An empty request repeats its last result.
  Received wait(detail::Site site = {});
  /// Withdraws a send or a receive, and leaves the request empty. False if it is too late for that:
  /// the operation then completes as usual.
  bool cancel(detail::Site site = {});

 private:
  friend detail::WaitSet;
  friend void wait_all(std::span<Request> requests, detail::Site site);

  detail::Pending* release() {
    if (set_ != nullptr && pending_ != nullptr) unwatch();
    return std::exchange(pending_, nullptr);
  }
  void hold(detail::Pending* pending) {
    pending_ = pending;
    if (set_ != nullptr && pending_ != nullptr) watch();
  }
  void watch();
  void unwatch();
  void leave_set();
  void await(const char* call, detail::Site site);
  void finish();
  void abandon();

  detail::Pending* pending_ = nullptr;
  /// Set by `wait_any`. It stays with this object when the operation is moved.
  detail::WaitSet* set_ = nullptr;
  Received received_;
};

/// Waits until one of the requests is complete, and returns its index; that request is then empty.
/// They are reported in the order in which they complete. The result is empty if all of them are.
[[nodiscard]] std::optional<std::size_t> wait_any(std::span<Request> requests,
                                                  detail::Site site = {});
void wait_all(std::span<Request> requests, detail::Site site = {});

}  // namespace tilecast
