// Who holds each lock. The hardware does not know: any core's write frees a test-and-set register.
// A broken rule ends the job with a report.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "emulator/check/report.hpp"

namespace tilecast::emulator::check {

class LockHolders {
 public:
  explicit LockHolders(std::size_t locks) : holders_(locks) {}

  void lock(const CallSite& site, int lock) { holder_of(lock) = site; }
  /// Only the holder may.
  void unlock(const CallSite& site, int lock);

  /// For a core that is about to wait for the lock.
  void require_not_held(const CallSite& site, int lock);
  /// For a core that has ended.
  void require_none_held(int core) const;

 private:
  std::optional<CallSite>& holder_of(int lock) { return holders_[static_cast<std::size_t>(lock)]; }

  std::vector<std::optional<CallSite>> holders_;  ///< By lock: the call that took it.
};

}  // namespace tilecast::emulator::check
