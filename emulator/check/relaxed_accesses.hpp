// Checks atomics, and the one-sided calls of OpenSHMEM and MPI. There a put is ordered before
// nothing until a quiet completes it, or a fence and a later write to the same core, or a poll sees
// it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "emulator/check/ordering.hpp"
#include "emulator/check/shadow_remote_memory.hpp"

namespace tilecast::emulator::check {

class RelaxedAccesses {
 public:
  RelaxedAccesses(Ordering& ordering, ShadowRemoteMemory& memory, std::size_t cores)
      : ordering_(ordering), memory_(memory), cores_(cores) {}

  void call_began(int core) {
    state_of(core).call = {};
    state_of(core).latest_put = {};
  }
  void noted(const CallSite& site, const mpb::Event& event, std::uint64_t digest);

  /// True if the core's moves of the program's memory belong to `moved`, and its reads of flags
  /// there order nothing.
  [[nodiscard]] bool governs(int core) { return state_of(core).call || in_atomic(core); }
  /// Then the lock that the core takes orders nothing either.
  [[nodiscard]] bool in_atomic(int core) { return state_of(core).atomic.has_value(); }
  void moved(const CallSite& site, const Range& range, bool writes);
  void atomic(const CallSite& site, const Range& word, bool changes);

  /// The puts to `core` that it has reason to believe have arrived, but that may not have.
  void list_forbidden(int core, ForbiddenRanges& ranges);

 private:
  /// What a context has done since its last quiet.
  struct Context {
    std::uint64_t fences = 0;
    std::map<int, std::shared_ptr<PutSequence>> puts;  ///< By target.
  };
  struct AtomicUnderLock {
    Range word;
    bool has_written = false;
  };
  struct CoreState {
    std::optional<mpb::Event> call;  ///< What it has said of its current call.
    std::uint64_t digest = 0;
    std::weak_ptr<const Access> latest_put;  ///< In that call.
    std::optional<AtomicUnderLock> atomic;
    std::map<std::uint64_t, Context> contexts;
    std::deque<History::Entry> incoming;  ///< The latest puts to this core, oldest first.
  };

  CoreState& state_of(int core) { return cores_[static_cast<std::size_t>(core)]; }
  [[nodiscard]] Access make(Access::Kind kind, const CallSite& site, const Range& range) const;
  void put(const CallSite& site, const Range& range);
  void write(const std::shared_ptr<Access>& access);
  void require_arrived(const Access& later);
  void observe(int core, const Range& range);

  Ordering& ordering_;
  ShadowRemoteMemory& memory_;
  std::vector<CoreState> cores_;
};

}  // namespace tilecast::emulator::check
