// Measure the program's own computation between two calls of the library: by the instructions that
// it has counted, or by the host's clock. A stretch that ends on another thread counts as nothing.
#pragma once

#include <cstdint>
#include <thread>

#include "base/host/counters.hpp"
#include "emulator/chip/description.hpp"

namespace tilecast::emulator {

/// The slower of the two limits counts.
std::uint64_t cycles_for_work(const ComputeDescription& costs, std::uint64_t flops,
                              std::uint64_t bytes);

/// It takes differences, so cores on fibers can share their thread's counters.
class InstructionMeter {
 public:
  /// Until this is first called nothing is charged, since the hosts differ in what runs before.
  void start();
  /// False until the thread has run counted code, so other programs need not start it again.
  [[nodiscard]] bool in_use() const { return counters_ != nullptr && instructions() != 0; }
  /// The core's cycles since `start`.
  [[nodiscard]] std::uint64_t cycles(const ComputeDescription& costs) const;

 private:
  static std::uint64_t instructions() {
    std::uint64_t sum = 0;
    for (const std::uint64_t word : base::counters().instructions) sum += word;
    return sum;
  }

  const base::Counters* counters_ = nullptr;
  std::uint64_t instructions_ = 0;
  std::uint64_t bytes_ = 0;
};

class HostTimeMeter {
 public:
  void start();
  /// The thread's CPU time since `start`.
  [[nodiscard]] std::int64_t nanoseconds() const;

 private:
  std::thread::id thread_;
  std::int64_t cpu_time_ = 0;
  std::int64_t wall_time_ = 0;
};

}  // namespace tilecast::emulator
