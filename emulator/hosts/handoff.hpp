// Passes a command buffer between the kernel and a core's process. Each change of the state is a
// release and each load an acquire, so the buffer's contents pass with it. Zeroed memory means that
// the kernel owns the buffer.
#pragma once

#include <atomic>
#include <climits>
#include <cstdint>

#include "base/mapping/futex.hpp"
#include "emulator/hosts/busy_wait.hpp"
#include "emulator/kernel/host.hpp"

namespace tilecast::emulator {

/// What all handoffs of a job share. It only affects how the processes wait.
struct alignas(64) Turns {
  std::atomic<int> under_way = 0;  ///< The cores that have been given their buffers.
  std::atomic<std::uint64_t> count = 0;
  BusyWait busy_wait;
};

class alignas(8) Handoff {
 public:
  // The kernel's side.
  void open(Turns& turns) {
    const std::uint32_t before = state_.fetch_or(core_runs);
    if ((before & core_sleeps) != 0) base::futex_wake(state_);
    if ((before & closed) == 0) ++turns.under_way;
    turns.count.store(turns.count.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }
  [[nodiscard]] Host::CoreState core_state() const {
    const std::uint32_t state = state_.load();
    if ((state & closed) != 0) return Host::CoreState::ended;
    return (state & core_runs) != 0 ? Host::CoreState::running : Host::CoreState::yielded;
  }
  void wait_for_core(Turns& turns) {
    turns.busy_wait.in_kernel([this] { return core_state() == Host::CoreState::running; });
    sleep_while(kernel_sleeps,
                [](std::uint32_t state) { return (state & (core_runs | closed)) == core_runs; });
  }

  // The core's side.
  /// Returns when the kernel has opened it again.
  void hand_back(Turns& turns) {
    if ((state_.fetch_and(~core_runs) & kernel_sleeps) != 0) base::futex_wake(state_);
    // The last core to finish keeps the CPU awake for whichever comes next.
    if (--turns.under_way <= 0) {
      turns.busy_wait.in_core([&turns] { return turns.under_way <= 0; });
    }
    wait_for_kernel();
  }
  void wait_for_kernel() {
    sleep_while(core_sleeps, [](std::uint32_t state) { return (state & core_runs) == 0; });
  }

  /// The core will add no more commands. The core calls this, or the launcher once it has exited.
  void close(Turns& turns) {
    const std::uint32_t before = state_.fetch_or(closed);
    if ((before & kernel_sleeps) != 0) base::futex_wake(state_, INT_MAX);
    if ((before & (core_runs | closed)) == core_runs) --turns.under_way;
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
