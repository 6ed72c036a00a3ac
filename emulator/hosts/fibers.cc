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

/// More cores take turns on one stack. Linux allows too few mappings to guard one for each, and a
/// copy of a core's frames is smaller than a stack's pages.
constexpr std::size_t most_stacks = 16'384;

/// A guard has 16 GiB, and less where all together would pass 4 TiB.
base::Stacks make_stacks(std::size_t count) {
  return {count, std::min(std::size_t{16} << 30, (std::size_t{4} << 40) / count)};
}

template <std::size_t bytes>
void prefetch(const void* first) {
#pragma GCC unroll 16
  for (std::size_t at = 0; at < bytes; at += 64)
    __builtin_prefetch(static_cast<const char*>(first) + at);
}

class FiberHost final : public Host {
 public:
  FiberHost(const Job& job, const CoreFunction& function, bool observed, StatusView view)
      : config_(port_config_of(job, observed)),
        function_(function),
        mpbs_(job.floorplan.tiles().size() * mpb_stride(config_.chip.mpb_bytes), "the MPBs"),
        shares_stack_(job.floorplan.tiles().size() > most_stacks),
        stacks_(make_stacks(shares_stack_ ? 1 : job.floorplan.tiles().size())),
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
    if (!remote_)
      remote_ = base::SparseMemory::create(cores_.size(), 1,
                                           config_.chip.reserved_remote_bytes() * 3 / 2);
    return *remote_;
  }
  [[nodiscard]] const CoreStatus& status(int core) const override { return statuses_[core]; }
  CommandBuffer command_buffer(int /*core*/) override {
    return CommandBuffer(command_memory_.bytes().data());
  }

  CoreState resume(int core) override {
    Core& resumed = *cores_[static_cast<std::size_t>(core)];
    // Among many cores these have left the cache, and the core would miss their lines one by one.
    prefetch<sizeof(Core)>(&resumed);
    prefetch<offsetof(CoreStatus, log.unmatched)>(&statuses_[core]);
    if (shares_stack_ || !resumed.fiber) [[unlikely]]
      give_stack_to(resumed);
    heartbeat_.beat(core);
    // A core may itself run a simulation.
    const RunningCore* const outer = std::exchange(running_core, &resumed.identity);
    if (core_switch_ != nullptr) core_switch_->resuming(core);
    resumed.fiber->resume();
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
          identity{&port, host.stack_of(core), sink} {}

    void hand_over() override {
      if (running_core != &identity) refuse_second_thread(identity);
      fiber->suspend();
    }
    std::byte* own_mpb() override {
      return host.mpbs() +
             static_cast<std::size_t>(port.core()) * mpb_stride(host.config_.chip.mpb_bytes);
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
      fiber->suspend();
    }

    FiberHost& host;
    Port port;
    RunningCore identity;
    std::optional<base::Fiber> fiber;  ///< From its first turn on.
    bool ended = false;
  };

  std::span<std::byte> stack_of(int core) {
    return stacks_[shares_stack_ ? 0 : static_cast<std::size_t>(core)];
  }

  [[gnu::noinline]] void give_stack_to(Core& core) {
    if (on_stack_ == &core) return;
    if (on_stack_ != nullptr) on_stack_->fiber->save_frames();
    if (shares_stack_) on_stack_ = &core;
    if (core.fiber) return core.fiber->restore_frames();
    core.fiber.emplace(stack_of(core.port.core()), [&core] { core.run(); });
  }

  PortConfig config_;
  const CoreFunction& function_;
  base::Reservation mpbs_;
  bool shares_stack_;
  base::Stacks stacks_;
  Core* on_stack_ = nullptr;  ///< Whose frames the shared stack holds.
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
