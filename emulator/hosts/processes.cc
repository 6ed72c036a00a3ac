// Passes command buffers to and from the cores' processes.
#include "emulator/hosts/processes.hpp"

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
    segment_.handoff(core).open(segment_.turns());
    return CoreState::running;
  }

  CoreState collect(int core) override {
    Handoff& handoff = segment_.handoff(core);
    if (handoff.core_state() == CoreState::running) {
      view_.heartbeat->beat(core);
      handoff.wait_for_core(segment_.turns());
      view_.heartbeat->beat(-1);
    }
    return handoff.core_state();
  }

 private:
  const JobSegment& segment_;
  base::SparseMemory& remote_;
  StatusView view_;
};

}  // namespace

Statistics run_on_processes(const Job& job, const JobSegment& segment, base::SparseMemory& remote,
                            const Observers& observers) {
  ProcessHost host(segment, remote);
  return SimulationKernel(job, host, observers).run();
}

}  // namespace tilecast::emulator
