// The deadlock report, for when the event queue is empty and cores still wait. Cores in the same
// call are shown together. The smallest group comes first, because it is the likeliest cause.
#include <map>

#include "emulator/kernel/kernel.hpp"
#include "mpb/report/wait_report.hpp"

namespace tilecast::emulator {
namespace {

using mpb::name_cores;

constexpr std::size_t groups_shown = 8;
constexpr std::size_t cores_shown = 4;
constexpr std::size_t watches_shown = 3;

std::string describe(const mpb::Watch& watch, mpb::FlagValue holds) {
  if (watch.flag.in_remote_memory()) return "a write to its remote memory";
  if (watch.until >= mpb::Until::bits_set) {
    return "the flag at byte " + std::to_string(watch.flag.offset) + " of core " +
           std::to_string(watch.flag.core) + "'s MPB to be " +
           (watch.until == mpb::Until::bits_set ? "set" : "unset");
  }
  const char* const until = watch.until == mpb::Until::reached ? "reach "
                            : watch.until == mpb::Until::equal ? "equal "
                                                               : "differ from ";
  return "the flag at byte " + std::to_string(watch.flag.offset) + " of core " +
         std::to_string(watch.flag.core) + "'s MPB to " + until + std::to_string(watch.value) +
         " (it holds " + std::to_string(holds) + ')';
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
    flags += (flags.empty() ? "" : ", or ") + describe(watch, flags_.value(watch.flag));
  }
  const mpb::JobLogs logs = {job_.floorplan.cores(), [this](int core) -> const mpb::CallLog& {
                               return host_.status(core).log;
                             }};
  return mpb::describe_wait(logs, actor.core(), flags);
}

std::string SimulationKernel::deadlock_report() const {
  std::vector<int> ended;
  std::map<std::string, std::vector<int>> by_call;
  for (const Core& core : cores_) {
    const Actor& actor = *core.actors.front();
    const std::string call = host_.status(actor.core()).call();
    if (actor.state == Actor::State::ended) {
      ended.push_back(actor.core());
    } else {
      by_call[call.empty() ? "" : " in " + call].push_back(actor.core());
    }
  }
  std::vector<std::pair<std::string, std::vector<int>>> groups(by_call.begin(), by_call.end());
  std::sort(groups.begin(), groups.end(), [](const auto& left, const auto& right) {
    return std::pair(left.second.size(), left.second.front()) <
           std::pair(right.second.size(), right.second.front());
  });

  std::string report = "deadlock after " + std::to_string(statistics().cycles) + " cycles: ";
  report += ended.empty() ? "every core waits"
                          : name_cores(ended) + (ended.size() == 1 ? " has" : " have") +
                                " exited, and the others wait";
  for (const auto& [call, cores] : std::span(groups).first(std::min(groups.size(), groups_shown))) {
    const std::size_t shown = std::min(cores.size(), cores_shown);
    for (const int core : std::span(cores).first(shown)) {
      report += "\n  core " + std::to_string(core) + " waits" + call + " for " +
                wait_reason(*cores_[static_cast<std::size_t>(core)].actors.front());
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
