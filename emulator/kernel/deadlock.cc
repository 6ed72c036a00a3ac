// The deadlock report, for when the event queue is empty and cores still wait. Cores in the same
// call are shown together. The smallest group comes first, because it is the likeliest cause.
#include <map>

#include "emulator/kernel/kernel.hpp"

namespace tilecast::emulator {
namespace {

constexpr std::size_t groups_shown = 8;
constexpr std::size_t cores_shown = 4;
constexpr std::size_t watches_shown = 3;

/// Such as "core 3" or "cores 0-2, 5".
std::string name_cores(std::span<const int> cores) {
  constexpr std::size_t longest = 80;
  std::string text = cores.size() == 1 ? "core " : "cores ";
  for (std::size_t first = 0, last = 0; first < cores.size(); first = ++last) {
    if (text.size() > longest)
      return text + " and " + std::to_string(cores.size() - first) + " more";
    while (last + 1 < cores.size() && cores[last + 1] == cores[last] + 1) ++last;
    text += (first == 0 ? "" : ", ") + std::to_string(cores[first]);
    if (last != first) text += '-' + std::to_string(cores[last]);
  }
  return text;
}

std::string describe(const mpb::Watch& watch, mpb::FlagValue holds) {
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
  std::string text;
  std::size_t shown = 0;
  for (const mpb::Watch& watch : actor.watches) {
    if (shown++ == watches_shown) {
      return text + ", or " + std::to_string(actor.watches.size() - watches_shown) + " more";
    }
    text += (text.empty() ? "" : ", or ") + describe(watch, flags_.value(watch.flag));
  }
  return text;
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
      for (const auto& actor : cores_[static_cast<std::size_t>(core)].actors) {
        if (actor->state == Actor::State::idle || actor->state == Actor::State::ended) continue;
        report += actor->context == 0 ? "\n  core " + std::to_string(core) + " waits" + call
                                      : "\n    its offload engine waits";
        report += " for " + wait_reason(*actor);
      }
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
