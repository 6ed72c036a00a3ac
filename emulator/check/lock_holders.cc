// Checks each lock and unlock against the lock's holder, and words the findings.
#include "emulator/check/lock_holders.hpp"

#include <string>
#include <utility>

namespace tilecast::emulator::check {
namespace {

std::string name_of(int lock) { return "the lock of core " + std::to_string(lock); }

/// A report's line on one call.
std::string line_for(const CallSite& site, const char* action) {
  return "\n  " + site.who() + action + site.call();
}

std::string line_for_holder(const CallSite& holder) { return line_for(holder, " took it in "); }

}  // namespace

void LockHolders::wait(const CallSite& site, int lock) {
  LockState& state = at(lock);
  if (state.holder && state.holder->core == site.core) {
    report("lock misuse: " + site.who() + " waits for " + name_of(lock) +
           ", which it already holds" + line_for_holder(*state.holder) +
           line_for(site, " waits for it in "));
  }
  state.waiting.push_back(site);
  require_obtainable(lock);
}

void LockHolders::lock(const CallSite& site, int lock) {
  at(lock).holder = site;
  std::erase_if(at(lock).waiting, [&](const CallSite& waiter) { return waiter.core == site.core; });
}

void LockHolders::unlock(const CallSite& site, int lock) {
  std::optional<CallSite>& holder = at(lock).holder;
  if (!holder || holder->core != site.core) {
    report("lock misuse: " + site.who() + " unlocks " + name_of(lock) + ", which " +
           (holder ? holder->who() + " holds" + line_for_holder(*holder) : "nobody holds") +
           line_for(site, " unlocks it in "));
  }
  holder.reset();
}

void LockHolders::end(int core) {
  for (int lock = 0; std::cmp_less(lock, locks_.size()); ++lock) {
    LockState& state = at(lock);
    if (!state.holder || state.holder->core != core) continue;
    state.holder_ended = true;
    require_obtainable(lock);
  }
}

void LockHolders::require_obtainable(int lock) {
  const LockState& state = at(lock);
  if (!state.holder || !state.holder_ended || state.waiting.empty()) return;
  report("lock misuse: " + state.holder->who() + " has ended without unlocking " + name_of(lock) +
         line_for_holder(*state.holder) + line_for(state.waiting.front(), " waits for it in "));
}

}  // namespace tilecast::emulator::check
