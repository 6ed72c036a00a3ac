// The cores' side of a launched job: a process for each, or one for all.
#include "lib/start/emulated/join.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/mapping/reservation.hpp"
#include "base/memory/memcheck.hpp"
#include "emulator/hosts/job_segment.hpp"
#include "lib/start/emulated/core.hpp"
#include "lib/start/emulated/search_log.hpp"
#include "lib/start/emulated/simulate.hpp"

namespace tilecast::emulated {
namespace {

/// A core may exit with an error because of a race. Under --check the exit goes through the
/// simulation kernel, so that an earlier finding is reported instead.
struct ExitHook {
  emulator::Port* port = nullptr;
  pid_t process = getpid();  ///< The program's own children inherit the hook.

  static void exiting(int status, void* self) {
    const auto& [port, process] = *static_cast<ExitHook*>(self);
    if ((status & 0xff) == 0 || port == nullptr || process != getpid()) return;
    static_cast<void>(std::fflush(nullptr));
    port->exit(status & 0xff);
  }
  static ExitHook& instance() {
    static ExitHook hook;
    return hook;
  }
};

class CoreProcess final : public hosted::Attachment, private emulator::CoreHost {
 public:
  CoreProcess(const hosted::LaunchInfo& info, lib::Settings settings)
      : segment_(emulator::JobSegment::adopt(info.segment)),
        remote_(base::SparseMemory::adopt(info.remote_memory)),
        config_(segment_.port_config()),
        handoff_(segment_.handoff(info.core)),
        commands_(segment_.command_buffer(info.core)),
        port_(info.core, config_, *this, commands_, segment_.status_view().statuses[info.core]) {
    if (handoff_.core_state() == emulator::Host::CoreState::ended) {
      throw std::runtime_error("an earlier program has been this core already");
    }
    if (config_.checked) {
      ExitHook::instance().port = &port_;
      on_exit(ExitHook::exiting, &ExitHook::instance());
    }
    settings.synchronous_sends |= config_.checked;
    settings.checked = config_.checked;
    planner_.share(searches_);
    settings.world_planner = &planner_;
    handoff_.wait_for_kernel();
    core_ = attach(port_, arena_.bytes(), settings);
    port_.begin();
  }

  ~CoreProcess() override {
    ExitHook::instance().port = nullptr;
    port_.finish();
    handoff_.close();
  }

  lib::Backend& backend() override { return core_->backend(); }
  base::SparseMemory& remote_memory() override { return *remote_; }

 private:
  void hand_over() override {
    // The kernel's reply overwrites the commands, which have padding.
    base::mark_initialised(commands_.commands(), commands_.header().command_bytes);
    handoff_.hand_back();
    handoff_.wait_for_kernel();
  }
  std::byte* own_mpb() override { return segment_.mpb(port_.core()); }
  std::byte* shared_memory(std::size_t bytes) override { return segment_.shared_memory(bytes); }

  emulator::JobSegment segment_;
  std::shared_ptr<base::SparseMemory> remote_;
  emulator::PortConfig config_;
  emulator::Handoff& handoff_;
  emulator::CommandBuffer commands_;
  emulator::Port port_;
  SearchLog searches_{segment_.searches()};
  collectives::Planner planner_;
  base::Reservation arena_{hosted::arena_bytes(), "the core's arena"};
  std::unique_ptr<hosted::Attachment> core_;
};

}  // namespace

std::unique_ptr<hosted::Attachment> join(const hosted::LaunchInfo& info,
                                         const lib::Settings& settings) {
  if (info.mode == hosted::Mode::one_process) {
    throw std::runtime_error(
        "--one-process needs a program that calls tilecast::run, or that does not and is itself "
        "linked with RCCE, OpenSHMEM or MPI");
  }
  return std::make_unique<CoreProcess>(info, settings);
}

void run_all(const hosted::LaunchInfo& info, const lib::Settings& settings,
             const CoreProgram& on_each_core, const MakeSwitch& make_switch) {
  const DefaultFloatingPoint for_the_kernel;
  try {
    const auto segment = emulator::JobSegment::adopt(info.segment);
    emulator::StatusView view = segment.status_view();
    view.crash_sink = hosted::announce_failure;
    const emulator::Job job = segment.job();
    if (make_switch) view.core_switch = &make_switch(job.floorplan.tiles().size());
    segment.store_statistics(simulate(job, on_each_core, settings, view));
  } catch (const emulator::Failure& failure) {
    hosted::end_job(failure.what(), failure.status());
  } catch (const std::exception& error) {
    hosted::end_job(error.what());
  }
}

}  // namespace tilecast::emulated
