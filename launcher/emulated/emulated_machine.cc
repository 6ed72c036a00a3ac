// The launcher's side of an emulated job. With a process for each core, the simulation kernel runs
// on a thread of the launcher.
#include "launcher/emulated/emulated_machine.hpp"

#include <sched.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <set>
#include <thread>

#include "base/files/files.hpp"
#include "emulator/hosts/processes.hpp"
#include "launcher/emulated/statistics.hpp"

namespace tilecast::launcher {
namespace {

using Clock = std::chrono::steady_clock;

/// Warns, once for each core, when virtual time stands still because that core's own code keeps
/// running.
class Watchdog {
 public:
  void check(const emulator::Heartbeat& heartbeat) {
    constexpr std::chrono::seconds limit(2);
    const int core = heartbeat.core;
    if (const std::uint64_t beats = heartbeat.count; beats != beats_ || core < 0) {
      beats_ = beats;
      since_ = Clock::now();
    } else if (Clock::now() - since_ >= limit && warned_.insert(core).second) {
      std::cerr << "tilecast: warning: core " + std::to_string(core) +
                       " has not called the library for " + std::to_string(limit.count()) +
                       " s, and virtual time stands still until it does\n";
    }
  }

 private:
  std::uint64_t beats_ = 0;
  Clock::time_point since_ = Clock::now();
  std::set<int> warned_;
};

class EmulatedMachine : public Machine {
 public:
  [[nodiscard]] std::string name() const override { return job_.floorplan.description().name; }
  [[nodiscard]] int cores() const override { return job_.floorplan.cores(); }
  [[nodiscard]] int segment() const override { return segment_.descriptor(); }

  std::string activity(int core) override {
    const emulator::CoreStatus status = segment_.status_view().statuses[core];
    const std::string call = status.call().empty() ? "" : " in " + status.call();
    if (!status.awaited) return call.empty() ? "is outside the library" : "is" + call;
    if (status.awaited.in_remote_memory())
      return "waits" + call + " for a write to its remote memory";
    return "waits" + call + " for the flag at byte " + std::to_string(status.awaited.offset) +
           " of " +
           (status.awaited.core == core ? "its own"
                                        : "core " + std::to_string(status.awaited.core) + "'s") +
           " MPB";
  }

  std::string statistics() override { return statistics_json(job_, statistics_); }
  mpb::profile::Profile profile() override { return std::move(statistics_.profile); }
  std::string summary() override { return statistics_summary(job_, statistics_); }

 protected:
  EmulatedMachine(emulator::Job job, bool observed, bool one_process)
      : job_(std::move(job)), segment_(emulator::JobSegment::create(job_, observed, one_process)) {
    statistics_.cores.resize(job_.floorplan.tiles().size());
    statistics_.remote_bytes.resize(statistics_.cores.size());
  }

  emulator::Job job_;
  emulator::JobSegment segment_;
  emulator::Statistics statistics_;
  Watchdog watchdog_;
};

class OneProcess final : public EmulatedMachine {
 public:
  // The process makes the observers itself.
  explicit OneProcess(emulator::Job job) : EmulatedMachine(std::move(job), false, true) {}

  [[nodiscard]] hosted::Mode mode() const override { return hosted::Mode::one_process; }
  void exited(int /*core*/) override { exited_ = true; }
  [[nodiscard]] int running_core() const override { return segment_.status_view().heartbeat->core; }

  std::optional<JobResult> failure() override {
    const emulator::Heartbeat& heartbeat = *segment_.status_view().heartbeat;
    if (!exited_) {
      watchdog_.check(heartbeat);
    } else if (std::optional<emulator::Statistics> reported = segment_.statistics()) {
      statistics_ = std::move(*reported);
    } else if (heartbeat.count != 0) {
      return JobResult{
          1, "core " + std::to_string(heartbeat.core) +
                 " called exit, which with --one-process ends every core; return instead"};
    }
    return std::nullopt;
  }

 private:
  bool exited_ = false;
};

class ProcessForEachCore final : public EmulatedMachine {
 public:
  ProcessForEachCore(emulator::Job job, emulator::Observers observers)
      : EmulatedMachine(std::move(job), !observers.empty(), false),
        observers_(std::move(observers)) {}

  ~ProcessForEachCore() override {
    for (int core = 0; core < cores(); ++core) segment_.handoff(core).close();
    if (kernel_.joinable()) kernel_.join();
  }

  [[nodiscard]] hosted::Mode mode() const override { return hosted::Mode::emulated; }
  [[nodiscard]] int remote_memory() const override { return remote_->descriptor(); }
  /// Under SCHED_BATCH a woken core does not preempt the simulation kernel, which may have more
  /// cores to wake.
  void prepare(int /*core*/) const override {
    const sched_param none = {};
    sched_setscheduler(0, SCHED_BATCH, &none);
  }
  void started() override {
    kernel_ = std::thread([this] { run_kernel(); });
  }
  void exited(int core) override {
    ++exited_;
    segment_.handoff(core).close();
  }

  std::optional<JobResult> failure() override {
    // The simulation kernel has yet to execute the cores' last commands.
    if (exited_ == cores() && kernel_.joinable()) kernel_.join();
    if (finished_) return failure_;
    watchdog_.check(*segment_.status_view().heartbeat);
    suggest_one_process();
    return std::nullopt;
  }

 private:
  /// Once, in a job that lasts and whose cores do little between their turns. A turn costs about
  /// 5 us here, and 1 us on a fiber.
  void suggest_one_process() {
    constexpr std::uint64_t many_turns = 1'000'000;
    constexpr std::chrono::microseconds short_turn(10);
    const std::uint64_t turns = segment_.status_view().heartbeat->turns;
    if (suggested_ || turns < many_turns || (Clock::now() - start_) / turns > short_turn) return;
    suggested_ = true;
    std::cerr << "tilecast: note: this job spends its time switching between processes; with "
                 "--one-process it would run several times as fast\n";
  }

  void run_kernel() {
    try {
      statistics_ = emulator::run_on_processes(job_, segment_, *remote_, observers_);
    } catch (const emulator::Failure& failure) {
      failure_ = JobResult{failure.status(), failure.what()};
    } catch (const std::exception& error) {
      failure_ = JobResult{1, error.what()};
    }
    finished_ = true;
  }

  emulator::Observers observers_;
  std::shared_ptr<base::SparseMemory> remote_ =
      base::SparseMemory::create(job_.floorplan.tiles().size(), 1);
  int exited_ = 0;
  Clock::time_point start_ = Clock::now();
  bool suggested_ = false;
  std::atomic<bool> finished_ = false;  ///< Hands `failure_` and the statistics to the launcher.
  std::optional<JobResult> failure_;
  std::thread kernel_;
};

}  // namespace

std::unique_ptr<Machine> make_emulated_machine(emulator::Job job, bool one_process) {
  if (!job.trace.empty()) base::require_writable(job.trace);
  if (one_process) return std::make_unique<OneProcess>(std::move(job));
  constexpr int max_processes = 4096;
  if (job.floorplan.cores() > max_processes) {
    throw std::invalid_argument("at most " + std::to_string(max_processes) +
                                " emulated cores run as processes; add --one-process");
  }
  emulator::Observers observers = emulator::make_observers(job);
  return std::make_unique<ProcessForEachCore>(std::move(job), std::move(observers));
}

}  // namespace tilecast::launcher
