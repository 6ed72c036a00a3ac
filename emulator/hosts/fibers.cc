// Runs each core on a fiber. Only one runs at a time, so all share one command buffer, which stays
// in the host's cache.
#include "emulator/hosts/fibers.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/fiber/fiber.hpp"
#include "base/fiber/stacks.hpp"
#include "base/mapping/reservation.hpp"
#include "emulator/kernel/kernel.hpp"

namespace tilecast::emulator {
namespace {

constexpr std::size_t shared_memory_bytes = std::size_t{128} << 20;

/// 16 GiB, and less where all guards together would pass 4 TiB.
std::size_t guard_bytes(std::size_t cores) {
  return std::min(std::size_t{16} << 30, (std::size_t{4} << 40) / cores);
}

class FiberHost final : public Host {
 public:
  FiberHost(const Job& job, const CoreFunction& function, bool observed, StatusView view)
      : config_(port_config_of(job, observed)),
        function_(function),
        mpbs_(job.floorplan.tiles().size() * config_.chip.mpb_bytes, "the MPBs"),
        stacks_(job.floorplan.tiles().size(), guard_bytes(job.floorplan.tiles().size())),
        command_memory_(CommandBuffer::bytes_for(config_.chip.mpb_bytes), "a command buffer"),
        own_statuses_(view.statuses == nullptr ? job.floorplan.tiles().size() : 0),
        statuses_(view.statuses == nullptr ? own_statuses_.data() : view.statuses),
        heartbeat_(view.heartbeat == nullptr ? own_heartbeat_ : *view.heartbeat),
        core_switch_(view.core_switch) {
    for (int core = 0; core < job.floorplan.cores(); ++core) {
      cores_.push_back(std::make_unique<Core>(*this, core, view.crash_sink));
    }
  }

  std::byte* mpbs() override { return mpbs_.bytes().data(); }
  base::SparseMemory& remote_memory() override {
    if (!remote_) remote_ = base::SparseMemory::create(cores_.size(), 1);
    return *remote_;
  }
  [[nodiscard]] const CoreStatus& status(int core) const override { return statuses_[core]; }
  CommandBuffer command_buffer(int /*core*/) override {
    return CommandBuffer(command_memory_.bytes().data());
  }

  CoreState resume(int core) override {
    Core& resumed = *cores_[static_cast<std::size_t>(core)];
    heartbeat_.beat(core);
    // A core may itself run a simulation.
    const RunningCore* const outer = std::exchange(running_core, &resumed.identity);
    if (core_switch_ != nullptr) core_switch_->resuming(core);
    resumed.fiber.resume();
    if (core_switch_ != nullptr) core_switch_->suspended(core);
    running_core = outer;
    heartbeat_.beat(-1);
    return resumed.ended ? CoreState::ended : CoreState::yielded;
  }
  CoreState collect(int /*core*/) override { return CoreState::yielded; }

 private:
  struct Core final : CoreHost {
    Core(FiberHost& owner, int core, CrashSink sink)
        : host(owner),
          port(core, host.config_, *this, host.command_buffer(core), host.statuses_[core]),
          identity{&port, host.stack_of(core), sink},
          fiber(host.stack_of(core), [this] { run(); }) {}

    void hand_over() override {
      if (running_core != &identity) refuse_second_thread(identity);
      fiber.suspend();
    }
    std::byte* own_mpb() override {
      return host.mpbs() + static_cast<std::size_t>(port.core()) * host.config_.chip.mpb_bytes;
    }
    std::byte* shared_memory(std::size_t bytes) override {
      if (bytes > shared_memory_bytes) return nullptr;
      if (!host.shared_) host.shared_.emplace(shared_memory_bytes, "shared memory");
      return host.shared_->bytes().data();
    }

    base::SparseMemory& remote_memory() override { return host.remote_memory(); }

    void run() {
      port.begin();
      try {
        host.function_(port);
      } catch (const std::exception& error) {
        port.fail(std::string("uncaught exception: ") + error.what());
      } catch (...) {
        port.fail("uncaught exception");
      }
      port.finish();
      ended = true;
      fiber.suspend();
    }

    FiberHost& host;
    Port port;
    RunningCore identity;
    base::Fiber fiber;
    bool ended = false;
  };

  std::span<std::byte> stack_of(int core) { return stacks_[static_cast<std::size_t>(core)]; }

  PortConfig config_;
  const CoreFunction& function_;
  base::Reservation mpbs_;
  base::Stacks stacks_;
  base::Reservation command_memory_;
  std::optional<base::Reservation> shared_;
  std::shared_ptr<base::SparseMemory> remote_;
  std::vector<CoreStatus> own_statuses_;
  CoreStatus* statuses_;
  Heartbeat own_heartbeat_;
  Heartbeat& heartbeat_;
  CoreSwitch* core_switch_;
  std::vector<std::unique_ptr<Core>> cores_;
};

}  // namespace

PortConfig port_config_of(const Job& job, bool observed) {
  const LinkDescription& link = job.floorplan.description().link;
  mpb::Chip chip = job.floorplan.chip();
  chip.capabilities.offload = job.conditions.offload;
  return {.chip = chip,
          .link = {duration_of(link.latency_ns, 1000), duration_of(1024 / link.bytes_per_ns, 1000)},
          .memory_bytes = job.floorplan.description().memory.size,
          .compute = job.floorplan.description().compute,
          .observed = observed,
          .checked = job.conditions.check,
          .host_time_scale = job.conditions.host_time_scale};
}

Statistics run_on_fibers(const Job& job, const CoreFunction& function, const Observers& observers,
                         StatusView view) {
  check_job(job);
  FiberHost host(job, function, !observers.empty(), view);
  const CrashReporter reporter;
  return SimulationKernel(job, host, observers).run();
}

Statistics run_on_fibers(const Job& job, const CoreFunction& function) {
  return run_on_fibers(job, function, make_observers(job));
}

}  // namespace tilecast::emulator
