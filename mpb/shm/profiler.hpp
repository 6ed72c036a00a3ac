// `--profile` for a native job. Each core reads the clock round its calls and waits, and leaves its
// totals in the segment when it ends.
//
// Before a write, a core publishes its critical path, and records itself as the last writer of the
// target's line. A core that has waited for that line takes over that writer's latest path.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "mpb/profile/names.hpp"
#include "mpb/profile/recorder.hpp"
#include "mpb/shm/shared_state.hpp"
#include "mpb/shm/waiter.hpp"

namespace tilecast::mpb::shm {

/// What a profile adds to the segment.
std::size_t profile_bytes(int cores);

/// Once every core has ended.
profile::Profile read_profile(const SharedState& shared_state);

class Profiler {
 public:
  Profiler(const SharedState& shared_state, int core);

  void enter(const Call& call);
  void leave();
  void resume_call() { recorder_.resume_call(); }
  void begin_region(std::string_view name);
  void end_region();
  void will_write(Address target);
  // In place of the waiter's own.
  Woken wait(Waiter& waiter, std::span<const Watch> watches, const Call* call);
  void relax(Waiter& waiter);
  /// Publishes the totals so far. The core may go on afterwards.
  void flush();

 private:
  using Activity = Picoseconds profile::Times::*;

  /// Charges the time since the last charge.
  void charge(Activity activity);
  void charge_work();
  void publish_path();
  void follow_writer_of(Address flag);

  const SharedState& shared_state_;
  int core_;
  profile::NameCache names_;
  profile::Recorder recorder_;
  profile::Path copied_;  ///< A writer's path. It is a member so that no wait allocates.
  profile::Times spent_;
  Picoseconds charged_until_;
  std::uint64_t bytes_moved_ = 0;  ///< At the last charge.
};

}  // namespace tilecast::mpb::shm
