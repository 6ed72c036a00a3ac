// A function that runs on a stack of its own.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

namespace tilecast::base {

/// Destroying one abandons it. Its stack is never unwound, because destructors there may be
/// collective. It has its own exceptions and its own floating-point environment.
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

  // Suspended fibers can take turns on one stack. While a fiber's frames are saved, nothing may use
  // a pointer to them, and it may not be resumed.
  void save_frames();
  void restore_frames();

 private:
  struct State;
  std::unique_ptr<State> state_;
  const std::byte* frame_;  ///< Its innermost frame while it is suspended.
};

}  // namespace tilecast::base
