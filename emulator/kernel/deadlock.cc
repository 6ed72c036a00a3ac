// The deadlock report, for when the event queue is empty and cores still wait, or when it holds
// nothing but endless polls. Cores in the same call are shown together. The smallest group comes
// first, because it is the likeliest cause.
#include <iostream>
#include <map>

#include "emulator/kernel/kernel.hpp"
#include "mpb/report/wait_report.hpp"

namespace tilecast::emulator {
namespace {

using mpb::name_cores;

constexpr std::size_t groups_shown = 8;
constexpr std::size_t cores_shown = 4;
constexpr std::size_t watches_shown = 3;

std::string describe(int core, const mpb::Watch& watch, mpb::FlagValue holds) {
  if (watch.flag.in_remote_memory()) {
    if (watch.flag.core == core) return "a write to its remote memory";
    return "a write to the remote memory of core " + std::to_string(watch.flag.core);
  }
  const std::string flag = "the flag at byte " + std::to_string(watch.flag.offset) + " of core " +
                           std::to_string(watch.flag.core) + "'s MPB";
  if (watch.until >= mpb::Until::bits_set) {
    return flag + " to be " + (watch.until == mpb::Until::bits_set ? "set" : "unset");
  }
  const char* const until = watch.until == mpb::Until::reached ? "reach "
                            : watch.until == mpb::Until::equal ? "equal "
                                                               : "differ from ";
  return flag + " to " + until + std::to_string(watch.value) + " (it holds " +
         std::to_string(holds) + ')';
}

/// True if only another actor could make it run again.
bool is_stopped(const Actor& actor) {
  using enum Actor::State;
  return actor.state != ready && actor.state != moving && actor.state != awaiting;
}

}  // namespace

std::string SimulationKernel::wait_reason(const Actor& actor) const {
  if (actor.state == Actor::State::aligning) return "all cores to come to a common start";
  if (actor.state == Actor::State::locking) {
    return "the lock of core " + std::to_string(actor.lock) + ", which core " +
           std::to_string(locks_.holder(actor.lock)) + " holds";
  }
  std::string flags;
  std::size_t shown = 0;
  for (const mpb::Watch& watch : actor.watches) {
    if (shown++ == watches_shown) {
      flags += ", or " + std::to_string(actor.watches.size() - watches_shown) + " more";
      break;
    }
    flags +=
        (flags.empty() ? "" : ", or ") + describe(actor.core(), watch, flags_.value(watch.flag));
  }
  return mpb::describe_wait(logs(), actor.core(), flags);
}

mpb::JobLogs SimulationKernel::logs() const {
  return {job_.floorplan.cores(),
          [this](int core) -> const mpb::CallLog& { return host_.status(core).log; }};
}

/// A poll may be in a short wait, such as for a lock, so a sleep must have lasted for two looks.
std::optional<std::uint64_t> SimulationKernel::sleep_of(int number) {
  Core& core = cores_[static_cast<std::size_t>(number)];
  const Actor& actor = *core.actors.front();
  core.awake = std::exchange(core.time_at_look, actor.time) != actor.time || !is_stopped(actor);
  if (core.awake) return std::nullopt;
  return static_cast<std::uint64_t>(actor.time);
}

// The host's clock decides only when to look, which changes nothing in a job that can go on.
[[gnu::noinline]] void SimulationKernel::watch_polls() {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_look_) return;
  next_look_ = now + std::chrono::milliseconds(50);

  bool quiet = std::exchange(landing_at_look_, moves_.last_landing()) == moves_.last_landing() &&
               !moves_.writing();
  for (const Core& core : cores_) {
    for (const auto& tasks : std::span(core.actors).subspan(1)) quiet = quiet && is_stopped(*tasks);
  }
  if (!quiet) return poll_watcher_.restart();

  using Verdict = mpb::PollWatcher::Verdict;
  const Verdict verdict = poll_watcher_.look([this](int core) { return sleep_of(core); });
  if (verdict == Verdict::warning) {
    std::cerr << std::string(mpb::PollWatcher::warning_text) + list_activities(/*polling=*/true) +
                     '\n';
  } else if (verdict == Verdict::deadlock) {
    fail({.core = -1, .time = state_.now()},
         "deadlock: no core can go on" + list_activities(/*polling=*/true), Failure::finding);
  }
}

std::string SimulationKernel::deadlock_report() const {
  std::vector<int> ended;
  for (const Core& core : cores_) {
    const Actor& actor = *core.actors.front();
    if (actor.state == Actor::State::ended) ended.push_back(actor.core());
  }
  return "deadlock after " + std::to_string(statistics().cycles) + " cycles: " +
         (ended.empty() ? "every core waits"
                        : name_cores(ended) + (ended.size() == 1 ? " has" : " have") +
                              " exited, and the others wait") +
         list_activities(/*polling=*/false);
}

std::string SimulationKernel::list_activities(bool polling) const {
  const auto polls = [&](const Actor& actor) {
    return polling && cores_[static_cast<std::size_t>(actor.core())].awake;
  };
  std::map<std::string, std::vector<int>> by_call;
  for (const Core& core : cores_) {
    const Actor& actor = *core.actors.front();
    if (actor.state == Actor::State::ended) continue;
    const CoreStatus& status = host_.status(actor.core());
    const std::string call = polls(actor) ? status.polled.text() : status.call();
    by_call[call.empty() ? "" : " in " + call].push_back(actor.core());
  }
  std::vector<std::pair<std::string, std::vector<int>>> groups(by_call.begin(), by_call.end());
  std::sort(groups.begin(), groups.end(), [](const auto& left, const auto& right) {
    return std::pair(left.second.size(), left.second.front()) <
           std::pair(right.second.size(), right.second.front());
  });

  std::string report;
  for (const auto& [call, cores] : std::span(groups).first(std::min(groups.size(), groups_shown))) {
    const std::size_t shown = std::min(cores.size(), cores_shown);
    for (const int core : std::span(cores).first(shown)) {
      const Actor& actor = *cores_[static_cast<std::size_t>(core)].actors.front();
      report += "\n  core " + std::to_string(core) +
                (polls(actor) ? " polls" + call + mpb::describe_poll(logs(), core)
                              : " waits" + call + " for " + wait_reason(actor));
    }
    if (shown == cores.size()) continue;
    report += "\n  and " + name_cores(std::span(cores).subspan(shown)) + call;
  }
  if (groups.size() > groups_shown) {
    report += "\n  and cores in " + std::to_string(groups.size() - groups_shown) + " other calls";
  }
  return report;
}

}  // namespace tilecast::emulator
