#include "mpb/shm/deadlock_detector.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "mpb/shm/waiter.hpp"

namespace tilecast::mpb::shm {
namespace {

/// Stands for the writer of a flag that any core may write.
constexpr int anybody = -1;

/// A core that has left may be about to exit with an error, which would explain more.
constexpr std::chrono::milliseconds time_to_exit{500};

std::string text_of(const SharedCall& call) {
  std::string text;
  for (const char character : call.text) {
    if (character == '\0') break;
    text += character;
  }
  return text;
}

}  // namespace

/// A copy of what a blocked core has published.
struct DeadlockDetector::Wait {
  std::uint32_t futex = 0;
  std::vector<Watch> watches;
  bool watches_more = false;
  CallKind kind = CallKind::access;
  int peer = -1;
  int sends_to = -1;
  std::string call;
};

DeadlockDetector::DeadlockDetector(const SharedState& shared_state)
    : shared_state_(shared_state),
      exited_(static_cast<std::size_t>(shared_state.chip().cores)),
      polls_(shared_state.chip().cores,
             [&](int core) -> const PollLog& { return shared_state.state(core).polls; }) {}

void DeadlockDetector::exited(int core) { exited_[static_cast<std::size_t>(core)] = true; }

bool DeadlockDetector::gone(int core) const {
  const CoreState& state = shared_state_.state(core);
  return exited_[static_cast<std::size_t>(core)] ||
         (state.status == Status::left &&
          shared_state_.elapsed() > std::chrono::nanoseconds(state.left_at) + time_to_exit);
}

std::string DeadlockDetector::how_gone(int core) const {
  if (!exited_[static_cast<std::size_t>(core)]) return "has left the job";
  if (shared_state_.state(core).status == Status::expected) return "has exited without joining";
  return "has exited";
}

std::optional<DeadlockDetector::Wait> DeadlockDetector::observe(int core) const {
  const CoreState& state = shared_state_.state(core);
  Wait wait;
  wait.futex = state.futex;
  if (stage_of(wait.futex) != SleepStage::blocked) return std::nullopt;
  const std::size_t count = state.watch_count;
  wait.watches_more = count > state.watches.size();
  for (std::size_t i = 0; i < std::min(count, state.watches.size()); ++i) {
    const Watch watch = state.watches[i].load();
    // A stray pointer in the program can reach this memory too.
    const std::size_t end = watch.flag.in_mpb() ? shared_state_.chip().mpb_bytes + flag_bytes
                                                : shared_state_.remote_memory().part_bytes();
    if (watch.flag.core >= shared_state_.chip().cores || watch.flag.offset >= end) {
      return std::nullopt;
    }
    wait.watches.push_back(watch);
  }
  wait.kind = state.call.kind;
  wait.peer = state.call.peer < shared_state_.chip().cores ? state.call.peer.load() : -1;
  if (state.call.sends_to < shared_state_.chip().cores) wait.sends_to = state.call.sends_to;
  wait.call = text_of(state.call);
  return still_blocked(core, wait) ? std::optional(std::move(wait)) : std::nullopt;
}

bool DeadlockDetector::still_blocked(int core, const Wait& wait) const {
  return !poll_once(shared_state_, wait.watches) && shared_state_.state(core).futex == wait.futex;
}

// The cores that could end the wait. The library polls another core's MPB only for flags which that
// core writes; a program's own flags may be written by any core.
std::vector<int> DeadlockDetector::possible_writers(int core, const Wait& wait) const {
  const bool message = wait.kind == CallKind::send || wait.kind == CallKind::receive;
  if (message && wait.peer >= 0) {
    // A sendrecv may have received from a core that has gone, and wait for its other peer.
    if (wait.sends_to >= 0 && wait.sends_to != wait.peer) return {wait.peer, wait.sends_to};
    return {wait.peer};
  }

  std::vector<int> cores;
  if (wait.watches_more) cores.push_back(anybody);
  for (const Watch& watch : wait.watches) {
    if (watch.flag == shared_state_.lock(watch.flag.core)) {
      const FlagValue holder = shared_state_.flag(watch.flag).load() - 1;
      cores.push_back(holder < exited_.size() ? static_cast<int>(holder) : anybody);
    } else {
      const bool by_owner = wait.kind != CallKind::access && watch.flag.core != core;
      cores.push_back(by_owner ? watch.flag.core : anybody);
    }
  }
  std::sort(cores.begin(), cores.end());
  cores.erase(std::unique(cores.begin(), cores.end()), cores.end());
  return cores;
}

std::string DeadlockDetector::describe_flags(int core, const Wait& wait) const {
  const Address first = wait.watches.front().flag;
  std::vector<int> cores = possible_writers(core, wait);
  std::erase(cores, anybody);

  if (first == shared_state_.lock(first.core)) {
    const std::string lock = "lock " + std::to_string(first.core);
    return cores.empty() ? lock : lock + ", held by core " + std::to_string(cores.front());
  }
  if (first.in_remote_memory()) return "a write to its remote memory";
  if (cores.empty()) {
    return "the flag at byte " + std::to_string(first.offset) + " of " +
           (first.core == core ? "its own MPB" : "the MPB of core " + std::to_string(first.core));
  }
  std::string text = "core ";
  for (const int other : cores) {
    if (other != cores.front()) text += other == cores.back() ? " or " : ", ";
    text += std::to_string(other);
  }
  return text;
}

JobLogs DeadlockDetector::logs() const {
  return {shared_state_.chip().cores,
          [this](int core) -> const CallLog& { return shared_state_.state(core).log; }};
}

std::string DeadlockDetector::describe(int core, const Wait& wait) const {
  std::string text = wait.call.empty() ? "waits" : "waits in " + wait.call;
  if (wait.watches.empty()) return text;
  return text + " for " + describe_wait(logs(), core, describe_flags(core, wait));
}

std::string DeadlockDetector::activity(int core) const {
  if (gone(core) || shared_state_.state(core).status == Status::left) return how_gone(core);
  if (shared_state_.state(core).status == Status::expected) return "has not joined the job";
  if (const std::optional<Wait> wait = observe(core)) return describe(core, *wait);
  const CoreState& state = shared_state_.state(core);
  if (!state.polls.is_described()) return "is computing or polling";
  return "polls in " + text_of(state.call) + describe_poll(logs(), core);
}

std::optional<std::string> DeadlockDetector::wait_for_exited() const {
  for (int core = 0; core < shared_state_.chip().cores; ++core) {
    const std::optional<Wait> wait = gone(core) ? std::nullopt : observe(core);
    if (!wait) continue;
    const std::vector<int> cores = possible_writers(core, *wait);
    const auto has_gone = [this](int other) { return other != anybody && gone(other); };
    // The last poll comes after they have gone, so it sees all that they wrote.
    if (!cores.empty() && std::all_of(cores.begin(), cores.end(), has_gone) &&
        still_blocked(core, *wait)) {
      return "core " + std::to_string(cores.front()) + ' ' + how_gone(cores.front()) +
             ", but core " + std::to_string(core) + ' ' + describe(core, *wait);
    }
  }
  return std::nullopt;
}

// A core whose futex word is the same in both passes was blocked throughout. So at the moment
// between the passes no core was left to write a flag.
bool DeadlockDetector::deadlocked() const {
  std::vector<std::pair<int, Wait>> waits;
  for (int core = 0; core < shared_state_.chip().cores; ++core) {
    if (gone(core)) continue;
    std::optional<Wait> wait = observe(core);
    if (!wait) return false;
    waits.emplace_back(core, std::move(*wait));
  }
  return !waits.empty() && std::all_of(waits.begin(), waits.end(), [this](const auto& seen) {
    return still_blocked(seen.first, seen.second);
  });
}

PollWatcher::Verdict DeadlockDetector::watch_polls() {
  return polls_.look([this](int core) -> std::optional<std::uint64_t> {
    if (gone(core)) return 0;
    const std::optional<Wait> wait = observe(core);
    return wait ? std::optional(wait->futex) : std::nullopt;
  });
}

}  // namespace tilecast::mpb::shm
