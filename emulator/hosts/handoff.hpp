// Whose turn it is with a mailbox that two processes share. Each change is a release, and each look
// an acquire, so the mailbox's contents pass with the turn. All zeros is the engine's turn.
#pragma once

#include <climits>
#include <cstdint>

#include "base/mapping/futex.hpp"
#include "emulator/kernel/host.hpp"

namespace tilecast::emulator {

class alignas(8) Handoff {
 public:
  // The engine's side.
  void open() {
    if ((state_.fetch_or(cores_turn) & core_sleeps) != 0) base::futex_wake(state_);
  }
  [[nodiscard]] Host::Turn turn() const {
    const std::uint32_t state = state_.load();
    if ((state & gone) != 0) return Host::Turn::last;
    return (state & cores_turn) != 0 ? Host::Turn::running : Host::Turn::returned;
  }
  void wait_for_core() {
    sleep_while(engine_sleeps,
                [](std::uint32_t state) { return (state & (cores_turn | gone)) == cores_turn; });
  }

  // The core's side.
  void hand_back() {
    if ((state_.fetch_and(~cores_turn) & engine_sleeps) != 0) base::futex_wake(state_);
  }
  void wait_for_engine() {
    sleep_while(core_sleeps, [](std::uint32_t state) { return (state & cores_turn) == 0; });
  }

  /// The core will add nothing more. It may say so itself, or the launcher may when it has exited.
  void close() {
    if ((state_.fetch_or(gone) & engine_sleeps) != 0) base::futex_wake(state_, INT_MAX);
  }

 private:
  static constexpr std::uint32_t cores_turn = 1;
  static constexpr std::uint32_t gone = 2;
  static constexpr std::uint32_t core_sleeps = 4;
  static constexpr std::uint32_t engine_sleeps = 8;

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
