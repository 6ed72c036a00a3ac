// Passes mailboxes to and from the cores' processes.
#include "emulator/hosts/processes.hpp"

#include "emulator/kernel/kernel.hpp"

namespace tilecast::emulator {
namespace {

class ProcessHost final : public Host {
 public:
  explicit ProcessHost(const JobSegment& segment) : segment_(segment), window_(segment.window()) {}

  std::byte* mpbs() override { return segment_.mpb(0); }
  [[nodiscard]] const Whereabouts& whereabouts(int core) const override {
    return window_.whereabouts[core];
  }
  CommandBuffer mailbox(int core) override { return segment_.mailbox(core); }

  Turn resume(int core) override {
    segment_.handoff(core).open();
    return Turn::running;
  }

  Turn collect(int core) override {
    Handoff& handoff = segment_.handoff(core);
    if (handoff.turn() == Turn::running) {
      window_.pulse->beat(core);
      handoff.wait_for_core();
      window_.pulse->beat(-1);
    }
    return handoff.turn();
  }

 private:
  const JobSegment& segment_;
  Window window_;
};

}  // namespace

Statistics run_on_processes(const Job& job, const JobSegment& segment, const Observers& observers) {
  ProcessHost host(segment);
  return SimulationKernel(job, host, observers).run();
}

}  // namespace tilecast::emulator
