#include "mpb/shm/deadlock_detector.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "mpb/shm/waiter.hpp"

namespace tilecast::mpb::shm {
namespace {

/// Stands for the writer of a flag that any core may write.
constexpr int anybody = -1;

/// A core that has left may be about to exit with an error, which would explain more.
constexpr std::chrono::milliseconds time_to_exit{500};

}  // namespace

/// A copy of what a sleeping core has published.
struct Diagnosis::Sleep {
  std::uint32_t bell = 0;
  std::vector<Watch> watches;
  bool watches_more = false;
  CallKind kind = CallKind::access;
  int peer = -1;
  std::string call;
};

Diagnosis::Diagnosis(const SharedState& shared_state)
    : shared_state_(shared_state), exited_(static_cast<std::size_t>(shared_state.chip().cores)) {}

void Diagnosis::exited(int core) { exited_[static_cast<std::size_t>(core)] = true; }

bool Diagnosis::gone(int core) const {
  const CoreState& state = shared_state_.state(core);
  return exited_[static_cast<std::size_t>(core)] ||
         (state.presence == Presence::left &&
          shared_state_.elapsed() > std::chrono::nanoseconds(state.left_at) + time_to_exit);
}

std::string Diagnosis::departure(int core) const {
  if (!exited_[static_cast<std::size_t>(core)]) return "has left the job";
  if (shared_state_.state(core).presence == Presence::expected) return "has exited without joining";
  return "has exited";
}

std::optional<Diagnosis::Sleep> Diagnosis::observe(int core) const {
  const CoreState& state = shared_state_.state(core);
  Sleep sleep;
  sleep.bell = state.bell;
  if (Bell::depth(sleep.bell) != Depth::asleep) return std::nullopt;
  const std::size_t count = state.watch_count;
  sleep.watches_more = count > state.watches.size();
  for (std::size_t i = 0; i < std::min(count, state.watches.size()); ++i) {
    const Watch watch = state.watches[i].load();
    // A stray pointer in the program can reach this memory too.
    if (watch.flag.core >= shared_state_.chip().cores ||
        watch.flag.offset > shared_state_.chip().mpb_bytes) {
      return std::nullopt;
    }
    sleep.watches.push_back(watch);
  }
  sleep.kind = state.call.kind;
  sleep.peer = state.call.peer < shared_state_.chip().cores ? state.call.peer.load() : -1;
  for (const char letter : state.call.text) {
    if (letter == '\0') break;
    sleep.call += letter;
  }
  return lasts(core, sleep) ? std::optional(std::move(sleep)) : std::nullopt;
}

bool Diagnosis::lasts(int core, const Sleep& sleep) const {
  return !look(shared_state_, sleep.watches) && shared_state_.state(core).bell == sleep.bell;
}

// Who could end the wait. The library polls another core's MPB only for flags which that core
// writes; a program's own flags may be written by any core.
std::vector<int> Diagnosis::awaited(int core, const Sleep& sleep) const {
  const bool message = sleep.kind == CallKind::send || sleep.kind == CallKind::receive;
  if (message && sleep.peer >= 0) return {sleep.peer};

  std::vector<int> cores;
  if (sleep.watches_more) cores.push_back(anybody);
  for (const Watch& watch : sleep.watches) {
    if (watch.flag == shared_state_.lock(watch.flag.core)) {
      const FlagValue holder = shared_state_.flag(watch.flag).load() - 1;
      cores.push_back(holder < exited_.size() ? static_cast<int>(holder) : anybody);
    } else {
      const bool by_owner = sleep.kind != CallKind::access && watch.flag.core != core;
      cores.push_back(by_owner ? watch.flag.core : anybody);
    }
  }
  std::sort(cores.begin(), cores.end());
  cores.erase(std::unique(cores.begin(), cores.end()), cores.end());
  return cores;
}

std::string Diagnosis::describe(int core, const Sleep& sleep) const {
  std::string text = sleep.call.empty() ? "waits" : "waits in " + sleep.call;
  if (sleep.watches.empty()) return text;
  const Address first = sleep.watches.front().flag;
  std::vector<int> cores = awaited(core, sleep);
  std::erase(cores, anybody);

  if (first == shared_state_.lock(first.core)) {
    text += " for lock " + std::to_string(first.core);
    return cores.empty() ? text : text + ", held by core " + std::to_string(cores.front());
  }
  if (cores.empty()) {
    return text + " for the flag at byte " + std::to_string(first.offset) + " of " +
           (first.core == core ? "its own MPB" : "the MPB of core " + std::to_string(first.core));
  }
  text += " for core ";
  for (const int other : cores) {
    if (other != cores.front()) text += other == cores.back() ? " or " : ", ";
    text += std::to_string(other);
  }
  return text;
}

std::string Diagnosis::activity(int core) const {
  if (gone(core) || shared_state_.state(core).presence == Presence::left) return departure(core);
  if (shared_state_.state(core).presence == Presence::expected) return "has not joined the job";
  const std::optional<Sleep> sleep = observe(core);
  return sleep ? describe(core, *sleep) : "is computing or polling";
}

std::optional<std::string> Diagnosis::abandonment() const {
  for (int core = 0; core < shared_state_.chip().cores; ++core) {
    const std::optional<Sleep> sleep = gone(core) ? std::nullopt : observe(core);
    if (!sleep) continue;
    const std::vector<int> cores = awaited(core, *sleep);
    const auto has_gone = [this](int other) { return other != anybody && gone(other); };
    // The last look follows their departure, so it sees all that they wrote.
    if (!cores.empty() && std::all_of(cores.begin(), cores.end(), has_gone) &&
        lasts(core, *sleep)) {
      return "core " + std::to_string(cores.front()) + ' ' + departure(cores.front()) +
             ", but core " + std::to_string(core) + ' ' + describe(core, *sleep);
    }
  }
  return std::nullopt;
}

// A bell that is unchanged between the two passes was silent throughout, so at the moment between
// them nobody was left to write a flag.
bool Diagnosis::deadlocked() const {
  std::vector<std::pair<int, Sleep>> sleeps;
  for (int core = 0; core < shared_state_.chip().cores; ++core) {
    if (gone(core)) continue;
    std::optional<Sleep> sleep = observe(core);
    if (!sleep) return false;
    sleeps.emplace_back(core, std::move(*sleep));
  }
  return !sleeps.empty() && std::all_of(sleeps.begin(), sleeps.end(), [this](const auto& seen) {
    return lasts(seen.first, seen.second);
  });
}

}  // namespace tilecast::mpb::shm
