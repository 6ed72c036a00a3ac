// The interface of checkers, tracers and profilers. One runs with the kernel, in either host, and
// is notified of all that the cores do, in order of virtual time. It cannot change the timing. To
// end the job it throws a `Failure`.
//
// A move reads its whole source when it begins, and its bytes land together when the last arrives.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "emulator/job/job.hpp"
#include "mpb/port/port.hpp"

namespace tilecast::emulator {

/// Which actor an event belongs to, and when. Times never decrease from one hook to the next.
struct ActorTime {
  int core = 0;
  int context = 0;  ///< 0 for the core itself; from 1, a queue of tasks on its offload engine.
  Picoseconds time = 0;
  const Times* spent = nullptr;  ///< By its processor so far. Null in a deadlock.
};

/// Numbers the moves and flag writes of a job from 1, as they begin.
using Serial = std::uint64_t;

/// Bytes of a core's remote memory that its own code must not touch yet.
struct ForbiddenRange {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;  ///< 0 in the unused entries, which come last.
};
using ForbiddenRanges = std::array<ForbiddenRange, 16>;

/// The MPBs' contents.
class MpbContents {
 public:
  [[nodiscard]] virtual const std::byte* contents(mpb::Address address) const = 0;
  /// Takes effect now, and wakes whoever waits for it. No observer is notified.
  virtual void store(mpb::Address address, std::span<const std::byte> bytes) = 0;

 protected:
  ~MpbContents() = default;
};

class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// `mpbs` lasts until `job_ended`.
  virtual void job_began(MpbContents& /*mpbs*/) {}
  /// The job is about to fail: by a misuse or an exit status, or in a deadlock, whose core is -1.
  virtual void failing(ActorTime /*at*/, std::string_view /*message*/) {}
  /// Also called after a failure, and then it must not throw.
  virtual void job_ended(Picoseconds /*time*/, bool /*failed*/) {}
  /// After a job that has succeeded.
  virtual void add_results(Statistics& /*statistics*/) {}
  /// The core's function has returned, or its process has exited.
  virtual void core_ended(ActorTime /*at*/) {}

  /// The call's strings last for the whole job, and equal strings have equal pointers. Its
  /// `request` lasts until the core's next call.
  virtual void entered(ActorTime /*at*/, const mpb::Call& /*call*/) {}
  virtual void left(ActorTime /*at*/) {}
  /// The call just entered is a further part of one call of the program.
  virtual void call_resumed(ActorTime /*at*/) {}
  /// Only outside calls. A program may end more regions than it has begun, or fewer.
  virtual void region_began(ActorTime /*at*/, std::string_view /*name*/) {}
  virtual void region_ended(ActorTime /*at*/) {}
  /// The buffer lies in the core's process: compare its address, but never dereference it. Under
  /// `check`, `request_reads` and `finished` come with a digest of the buffer, and after
  /// `allocated` the core waits until all observers have been notified.
  virtual void noted(ActorTime /*at*/, const mpb::Event& /*event*/, std::uint64_t /*digest*/) {}
  virtual void computed(ActorTime /*at*/, Picoseconds /*until*/) {}
  /// The core has stored through a plain pointer to its MPB or to shared memory, or may have.
  virtual void ran_with_pointers(ActorTime /*at*/) {}
  /// Under `check`, such a core is about to run its own code. It will note it as `touched` if that
  /// code accesses the ranges that an observer puts here.
  virtual void list_forbidden(ActorTime /*at*/, ForbiddenRanges* /*ranges*/) {}

  /// If the move `reads_address()`, `source` is what it read there.
  virtual void move_began(ActorTime /*at*/, Serial /*move*/, const MoveInfo& /*info*/,
                          std::span<const std::byte> /*source*/) {}
  /// A move's bytes are about to land in their MPB target.
  virtual void data_landing(ActorTime /*at*/, Serial /*move*/, mpb::Address /*target*/,
                            std::span<const std::byte> /*bytes*/) {}
  /// Its processor knows that the move is complete: `move` or `await_all_but` returns.
  virtual void move_returned(ActorTime /*at*/, Serial /*move*/) {}
  /// For that hook the kernel keeps every started move until it is awaited, which may be never.
  [[nodiscard]] virtual bool needs_returns() const { return true; }
  virtual void invalidated(ActorTime /*at*/) {}
  virtual void drained(ActorTime /*at*/) {}

  virtual void flag_write_began(ActorTime /*at*/, Serial /*write*/, mpb::Signal /*signal*/) {}
  /// Just before a flag write, or a move's signal, takes effect.
  virtual void flag_landing(ActorTime /*at*/, Serial /*write*/, mpb::Signal /*signal*/) {}
  /// `wait_any` was called. `flag_read` follows, perhaps much later, for the watch that is met.
  virtual void wait_began(ActorTime /*at*/, std::span<const mpb::Watch> /*watches*/) {}
  /// The flag's whole line has been read. The processor goes on at `until`.
  virtual void flag_read(ActorTime /*at*/, mpb::Address /*flag*/,
                         std::span<const std::byte> /*line*/, Picoseconds /*until*/) {}

  /// The network's atomic is about to write `result`, which is empty if it changes nothing. The
  /// processor goes on at `until`.
  virtual void atomic_applied(ActorTime /*at*/, const mpb::Atomic& /*atomic*/,
                              std::span<const std::byte> /*result*/, Picoseconds /*until*/) {}

  /// `lock` was called. `locked` follows, perhaps much later; it also follows a `try_lock` that
  /// won.
  virtual void lock_wanted(ActorTime /*at*/, int /*lock*/) {}
  virtual void locked(ActorTime /*at*/, int /*lock*/) {}
  virtual void unlocked(ActorTime /*at*/, int /*lock*/) {}

  /// A task joins the queue of `context`. Tasks of one context begin in that order.
  virtual void offloaded(ActorTime /*at*/, int /*context*/) {}
  virtual void task_began(ActorTime /*at*/) {}
  virtual void task_ended(ActorTime /*at*/) {}
};

using Observers = std::vector<std::unique_ptr<Observer>>;

/// The observers that the job's options call for.
Observers make_observers(const Job& job);

}  // namespace tilecast::emulator
