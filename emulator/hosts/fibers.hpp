// The host that runs all cores of a job on fibers of the calling thread.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include "emulator/hosts/crashes.hpp"
#include "emulator/job/job.hpp"
#include "emulator/job/observer.hpp"
#include "emulator/port/port.hpp"

namespace tilecast::emulator {

/// Which core the kernel is waiting for, or -1. `count` rises with each change, so that the
/// launcher can detect a stall.
struct Heartbeat {
  std::atomic<std::uint64_t> count = 0;
  std::atomic<int> core = -1;
  std::atomic<std::uint64_t> turns = 0;  ///< How often a core's process has been resumed.

  void beat(int awaited) {
    count.store(count.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    core.store(awaited, std::memory_order_relaxed);
  }
};

/// Is told before and after each turn of a core on a fiber.
class CoreSwitch {
 public:
  virtual void resuming(int core) = 0;
  virtual void suspended(int core) = 0;

 protected:
  ~CoreSwitch() = default;
};

/// Points to shared memory in which the launcher can watch a job's progress.
struct StatusView {
  Heartbeat* heartbeat = nullptr;
  CoreStatus* statuses = nullptr;  ///< By core.
  CrashSink crash_sink = nullptr;  ///< For a job on fibers; null for stderr.
  /// For cores on fibers that stand for processes, with variables of their own.
  CoreSwitch* core_switch = nullptr;
};

using CoreFunction = std::function<void(Port&)>;

PortConfig port_config_of(const Job& job, bool observed);

/// Calls `function` once for each core. Throws a `Failure` if a core fails or throws, or at a
/// deadlock or a finding; the cores' stacks are then abandoned.
Statistics run_on_fibers(const Job& job, const CoreFunction& function, const Observers& observers,
                         StatusView view = {});
/// With the observers that the job asks for.
Statistics run_on_fibers(const Job& job, const CoreFunction& function);

}  // namespace tilecast::emulator
