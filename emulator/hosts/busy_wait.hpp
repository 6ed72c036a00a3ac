// A short wait that keeps its CPU awake. Waking an idle CPU takes several times as long as a core's
// usual turn, above all in a virtual machine.
#pragma once

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>

namespace tilecast::emulator {

inline int knob(const char* name, int usual) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::atoi(text) : usual;
}

/// It may lie in shared memory, and begins as zeros.
class BusyWait {
 public:
  /// Yields the CPU while the condition holds, but not for long.
  template <class Condition>
  void yield_while(int us, Condition holds) {
    using namespace std::chrono_literals;
    static const bool spins = knob("TC_SPIN", 0) != 0;
    static const bool backs_off = knob("TC_BACK", 1) != 0;
    if (us == 0 || !holds()) return;
    const Clock::time_point start = Clock::now();
    if (start < not_before_.load(std::memory_order_relaxed)) return;
    Clock::duration waited{};
    while (waited < std::chrono::microseconds(us) && holds()) {
      if (spins)
        __builtin_ia32_pause();
      else
        sched_yield();
      waited = Clock::now() - start;
    }
    // Some process has taken a whole time slice. On such a host it is better to sleep.
    if (backs_off && waited > 1ms) {
      not_before_.store(start + waited + std::min<Clock::duration>(10 * waited, 50ms),
                        std::memory_order_relaxed);
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::atomic<Clock::time_point> not_before_;
};

}  // namespace tilecast::emulator
