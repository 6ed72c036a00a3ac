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

/// It lies in shared memory. Each wait yields the CPU while a condition holds, but not for long.
class BusyWait {
 public:
  /// It reads no clock, because a core's clocks may show virtual time.
  template <class Condition>
  void in_core(Condition holds) const {
    static const int n = knob("TC_C", 100);
    if (!paused_.load(std::memory_order_relaxed)) yield_while(n, holds);
  }

  template <class Condition>
  void in_kernel(Condition holds) {
    using namespace std::chrono_literals;
    static const int n = knob("TC_K", 200);
    static const bool backs_off = knob("TC_BACK", 1) != 0;
    const Clock::time_point start = Clock::now();
    if (start < paused_until_) return;
    paused_.store(false, std::memory_order_relaxed);
    yield_while(n, holds);
    const Clock::duration waited = Clock::now() - start;
    if (waited < 1ms || !backs_off) return;
    // Some process has taken a whole time slice. On such a host it is better to sleep.
    paused_until_ = start + waited + std::min<Clock::duration>(10 * waited, 50ms);
    paused_.store(true, std::memory_order_relaxed);
  }

 private:
  using Clock = std::chrono::steady_clock;

  template <class Condition>
  static void yield_while(int most, Condition holds) {
    static const bool spins = knob("TC_SPIN", 0) != 0;
    if (spins) {
      for (int count = 0; count < 8 * most && holds(); ++count) __builtin_ia32_pause();
      return;
    }
    for (int count = 0; count < most && holds(); ++count) sched_yield();
  }

  std::atomic<bool> paused_ = false;
  Clock::time_point paused_until_;
};

}  // namespace tilecast::emulator
