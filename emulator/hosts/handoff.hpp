// Passes a command buffer between the kernel and a core's process. Each change of the state is a
// release and each load an acquire, so the buffer's contents pass with it. Zeroed memory means that
// the kernel owns the buffer.
#pragma once

#include <climits>
#include <cstdint>

#include "base/mapping/futex.hpp"
#include "emulator/kernel/host.hpp"

namespace tilecast::emulator {

class alignas(8) Handoff {
 public:
  // The kernel's side.
  void open() {
    if ((state_.fetch_or(core_runs) & core_sleeps) != 0) base::futex_wake(state_);
  }
  [[nodiscard]] Host::CoreState core_state() const {
    const std::uint32_t state = state_.load();
    if ((state & closed) != 0) return Host::CoreState::ended;
    return (state & core_runs) != 0 ? Host::CoreState::running : Host::CoreState::yielded;
  }
  void wait_for_core() {
    sleep_while(kernel_sleeps,
                [](std::uint32_t state) { return (state & (core_runs | closed)) == core_runs; });
  }

  // The core's side.
  void hand_back() {
    if ((state_.fetch_and(~core_runs) & kernel_sleeps) != 0) base::futex_wake(state_);
  }
  void wait_for_kernel() {
    sleep_while(core_sleeps, [](std::uint32_t state) { return (state & core_runs) == 0; });
  }

  /// The core will add no more commands. The core calls this, or the launcher once it has exited.
  void close() {
    if ((state_.fetch_or(closed) & kernel_sleeps) != 0) base::futex_wake(state_, INT_MAX);
  }

 private:
  static constexpr std::uint32_t core_runs = 1;
  static constexpr std::uint32_t closed = 2;
  static constexpr std::uint32_t core_sleeps = 4;
  static constexpr std::uint32_t kernel_sleeps = 8;

  template <class Condition>
  void sleep_while(std::uint32_t sleeper, Condition holds) {
    if (!holds(state_.load())) return;
    for (std::uint32_t state = state_.fetch_or(sleeper) | sleeper; holds(state);
         state = state_.load()) {
      base::futex_wait(state_, state);
    }
    state_.fetch_and(~sleeper);
  }

  base::FutexWord state_;
};

}  // namespace tilecast::emulator
