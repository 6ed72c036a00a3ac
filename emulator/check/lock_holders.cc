// Checks each lock and unlock against the lock's holder, and words the findings.
#include "emulator/check/lock_holders.hpp"

#include <string>

namespace tilecast::emulator::check {
namespace {

std::string name_of(int lock) { return "the lock of core " + std::to_string(lock); }

/// A report's line on one call.
std::string line_for(const CallSite& site, const char* action) {
  return "\n  " + site.who() + action + site.call();
}

std::string line_for_holder(const CallSite& holder) { return line_for(holder, " took it in "); }

}  // namespace

void LockHolders::unlock(const CallSite& site, int lock) {
  std::optional<CallSite>& holder = holder_of(lock);
  if (!holder || holder->core != site.core) {
    report("lock misuse: " + site.who() + " unlocks " + name_of(lock) + ", which " +
           (holder ? holder->who() + " holds" + line_for_holder(*holder) : "nobody holds") +
           line_for(site, " unlocks it in "));
  }
  holder.reset();
}

void LockHolders::require_not_held(const CallSite& site, int lock) {
  const std::optional<CallSite>& holder = holder_of(lock);
  if (!holder || holder->core != site.core) return;
  report("lock misuse: " + site.who() + " waits for " + name_of(lock) + ", which it already holds" +
         line_for_holder(*holder) + line_for(site, " waits for it in "));
}

void LockHolders::require_none_held(int core) const {
  int lock = 0;
  for (const std::optional<CallSite>& holder : holders_) {
    if (holder && holder->core == core) {
      report("lock misuse: " + holder->who() + " ends while it holds " + name_of(lock) +
             line_for_holder(*holder));
    }
    ++lock;
  }
}

}  // namespace tilecast::emulator::check
