// The test-and-set register of each core. An access costs as much as one to a line of that core's
// MPB. Waiting cores get the lock in order of arrival.
#pragma once

#include <vector>

#include "emulator/kernel/kernel_state.hpp"

namespace tilecast::emulator {

class Locks {
 public:
  explicit Locks(KernelState& state) : state_(state), locks_(state.cores) {}

  void try_lock(Actor& actor, int lock);
  void lock(Actor& actor, int lock);
  void unlock(Actor& actor, int lock);

  /// A core, or -1.
  [[nodiscard]] int holder(int lock) const { return locks_[static_cast<std::size_t>(lock)].holder; }

 private:
  struct Lock {
    int holder = -1;
    Picoseconds free_from = 0;  ///< When the last release reaches the register.
    std::vector<Actor*> waiting;
  };

  Lock& at(int lock) { return locks_[static_cast<std::size_t>(lock)]; }
  void release(int lock, Picoseconds time);
  void grant(Actor& actor, int lock);

  KernelState& state_;
  std::vector<Lock> locks_;
};

}  // namespace tilecast::emulator
