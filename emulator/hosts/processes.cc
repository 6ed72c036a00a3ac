// Passes command buffers to and from the cores' processes.
#include "emulator/hosts/processes.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <thread>

#include "emulator/kernel/kernel.hpp"

namespace tilecast::emulator {
namespace {

class ProcessHost final : public Host {
 public:
  ProcessHost(const JobSegment& segment, base::SparseMemory& remote)
      : segment_(segment), remote_(remote), view_(segment.status_view()) {}

  std::byte* mpbs() override { return segment_.mpb(0); }
  base::SparseMemory& remote_memory() override { return remote_; }
  [[nodiscard]] const CoreStatus& status(int core) const override { return view_.statuses[core]; }
  CommandBuffer command_buffer(int core) override { return segment_.command_buffer(core); }

  CoreState resume(int core) override {
    segment_.handoff(core).open();
    view_.heartbeat->turns.store(++turns_, std::memory_order_relaxed);
    return CoreState::running;
  }

  CoreState collect(int core) override {
    Handoff& handoff = segment_.handoff(core);
    if (handoff.core_state() == CoreState::running) {
      view_.heartbeat->beat(core);
      poll(handoff);
      handoff.wait_for_core();
      view_.heartbeat->beat(-1);
    }
    return handoff.core_state();
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// Waking an idle CPU takes longer than a core's usual turn, above all in a virtual machine.
  void poll(const Handoff& handoff) {
    using namespace std::chrono_literals;
    const Clock::time_point start = Clock::now();
    if (start < polls_again_) return;
    Clock::duration waited{};
    for (; waited < 100us && handoff.core_state() == CoreState::running;
         waited = Clock::now() - start) {
      std::this_thread::yield();
    }
    // Some process has kept this CPU for a whole time slice. A sleeper would have preempted it.
    if (waited > 1ms) polls_again_ = start + std::min<Clock::duration>(10 * waited, 50ms);
  }

  const JobSegment& segment_;
  base::SparseMemory& remote_;
  StatusView view_;
  std::uint64_t turns_ = 0;
  Clock::time_point polls_again_;
};

}  // namespace

Statistics run_on_processes(const Job& job, const JobSegment& segment, base::SparseMemory& remote,
                            const Observers& observers) {
  ProcessHost host(segment, remote);
  return SimulationKernel(job, host, observers).run();
}

}  // namespace tilecast::emulator
