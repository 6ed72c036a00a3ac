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
  explicit LockHolders(std::size_t locks) : locks_(locks) {}

  /// The call will not return without the lock.
  void wait(const CallSite& site, int lock);
  void lock(const CallSite& site, int lock);
  /// Only the holder may.
  void unlock(const CallSite& site, int lock);
  /// A core may end with a lock that nobody waits for, such as one that elected it.
  void end(int core);

 private:
  struct LockState {
    std::optional<CallSite> holder;  ///< The call that took it.
    bool holder_ended = false;
    std::vector<CallSite> waiting;
  };

  LockState& at(int lock) { return locks_[static_cast<std::size_t>(lock)]; }
  void require_obtainable(int lock);

  std::vector<LockState> locks_;
};

}  // namespace tilecast::emulator::check
