// Address space that costs nothing until it is touched, and a function that runs on a stack there.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

namespace tilecast::emulator {

class Reservation {
 public:
  /// Zeros. `purpose` names it in the `std::runtime_error` if there is not so much address space.
  Reservation(std::size_t bytes, const char* purpose);
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

 private:
  std::span<std::byte> bytes_;
};

/// Destroying one abandons it. Its stack is never unwound, because destructors there may be
/// collective.
class Fiber {
 public:
  /// `body` starts at the first `resume`. It must neither return nor throw.
  Fiber(std::span<std::byte> stack, std::function<void()> body);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// Returns when the fiber calls `suspend`.
  void resume();
  void suspend();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilecast::emulator
