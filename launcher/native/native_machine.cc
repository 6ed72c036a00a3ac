// The launcher's side of a native job: it creates the shared memory, binds the cores to CPUs,
// detects deadlocks and writes the statistics.
#include "launcher/native/native_machine.hpp"

#include <array>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "base/host/cpus.hpp"
#include "base/text/size.hpp"
#include "base/text/suggestion.hpp"
#include "launcher/native/placement.hpp"
#include "launcher/native/preload.hpp"
#include "mpb/shm/deadlock_detector.hpp"
#include "mpb/shm/profiler.hpp"
#include "mpb/shm/shared_state.hpp"

namespace tilecast::launcher {
namespace {

namespace shm = mpb::shm;
using Json = nlohmann::ordered_json;

/// 0 if no setting gives the size.
std::uint32_t read_mpb_bytes(const std::vector<std::string>& settings) {
  constexpr std::string_view key = "mpb=";
  std::uint32_t mpb_bytes = 0;
  for (const std::string& setting : settings) {
    if (!setting.starts_with(key)) {
      const std::string typed = setting.substr(0, setting.find('='));
      throw std::invalid_argument(
          "--set '" + setting + "': a native job has only mpb=SIZE; the others need --chip" +
          std::string(typed == "mpb" ? "" : base::did_you_mean(typed, std::array{"mpb"}).view()));
    }
    const std::optional<std::uint64_t> bytes = base::parse_size(setting.substr(key.size()));
    if (!bytes) throw std::invalid_argument("--set '" + setting + "': expected a size such as 8K");
    shm::check_mpb_bytes(*bytes);
    mpb_bytes = static_cast<std::uint32_t>(*bytes);
  }
  return mpb_bytes;
}

class NativeMachine final : public Machine {
 public:
  NativeMachine(Placement placement, bool shared_heap)
      : cpus_(std::move(placement.cpus)),
        shared_state_(shm::SharedState::create(placement.config)) {
    if (shared_heap) preload_.emplace();
  }

  [[nodiscard]] hosted::Mode mode() const override { return hosted::Mode::native; }
  [[nodiscard]] int cores() const override { return shared_state_.chip().cores; }
  [[nodiscard]] int segment() const override { return shared_state_.segment().descriptor(); }
  [[nodiscard]] int remote_memory() const override {
    return shared_state_.remote_memory().descriptor();
  }

  void prepare(int core) const override {
    base::bind_to(cpus_[static_cast<std::size_t>(core)]);
    if (preload_) preload_->set_environment();
  }

  void exited(int core) override {
    detector_.exited(core);
    last_exit_ = shared_state_.elapsed();
  }

  std::optional<JobResult> failure() override {
    if (const std::optional<std::string> stuck = detector_.wait_for_exited()) {
      return JobResult{finding_status, "deadlock: " + *stuck};
    }
    using Verdict = mpb::PollWatcher::Verdict;
    const Verdict verdict = detector_.deadlocked() ? Verdict::deadlock : detector_.watch_polls();
    if (verdict == Verdict::warning) {
      std::cerr << std::string(mpb::PollWatcher::warning_text) + list_activities(*this) + '\n';
    }
    if (verdict != Verdict::deadlock) return std::nullopt;
    return JobResult{finding_status, "deadlock: no core can go on" + list_activities(*this)};
  }

  std::string activity(int core) override { return detector_.activity(core); }

  mpb::profile::Profile profile() override { return shm::read_profile(shared_state_); }

  std::string statistics() override {
    const mpb::Chip& chip = shared_state_.chip();
    Json json = {{"format", 1},
                 {"chip", "native"},
                 {"time_us", std::chrono::ceil<std::chrono::microseconds>(last_exit_).count()},
                 {"processors", chip.processors},
                 {"mpb_bytes", chip.mpb_bytes}};
    for (std::size_t core = 0; core < cpus_.size(); ++core) {
      const shm::Counters& counters = shared_state_.state(static_cast<int>(core)).counters;
      json["cores"].push_back({{"core", core},
                               {"x", chip.tiles[core].x},
                               {"y", chip.tiles[core].y},
                               {"cpus", cpus_[core]},
                               {"bytes_moved", counters.bytes_moved},
                               {"remote_bytes", counters.remote_bytes},
                               {"waits", counters.waits},
                               {"yields", counters.yields},
                               {"sleeps", counters.sleeps}});
    }
    return json.dump(1) + '\n';
  }

 private:
  std::vector<std::vector<int>> cpus_;
  shm::SharedState shared_state_;
  shm::DeadlockDetector detector_{shared_state_};
  std::optional<Preload> preload_;
  std::chrono::nanoseconds last_exit_{};
};

}  // namespace

std::unique_ptr<Machine> make_native_machine(const NativeOptions& options) {
  const std::uint32_t mpb_bytes = read_mpb_bytes(options.settings);
  const HostCpus host = HostCpus::current();
  const int cores = options.cores != 0 ? options.cores : host.usable();
  shm::check_cores(cores);
  Placement placement = place(cores, host);
  placement.config.mpb_bytes = mpb_bytes;
  if (options.profile) placement.config.profile_bytes = shm::profile_bytes(cores);
  return std::make_unique<NativeMachine>(std::move(placement), options.shared_heap);
}

}  // namespace tilecast::launcher
