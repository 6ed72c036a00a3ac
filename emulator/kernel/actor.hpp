// An actor is one simulated thread of control: a core, or a queue of tasks on its offload engine.
// This is the kernel's state for each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "emulator/events/event_queue.hpp"
#include "emulator/job/observer.hpp"
#include "emulator/kernel/mirror.hpp"

namespace tilecast::emulator {

class SimulationKernel;
struct PendingMove;

/// The time of one processor, which its actors share.
struct Timeline {
  Times times;
  Interruptions noise;
  Picoseconds busy_until = 0;
  std::uint64_t remote_bytes = 0;  ///< Moved from or to remote memory.
};

inline constexpr Picoseconds unknown_time = INT64_MAX;

/// A started move that its actor has not yet awaited.
struct StartedMove {
  Serial serial = 0;
  Picoseconds complete = unknown_time;
};

struct Actor final : EventHandler {
  enum class State : std::uint8_t {
    ready,     ///< Runnable at `time`.
    moving,    ///< Waits for an access whose end is not yet known.
    awaiting,  ///< Waits for started moves.
    watching,
    locking,
    aligning,
    idle,  ///< It has no task.
    ended,
  };
  using Kind = Picoseconds Times::*;

  Actor(SimulationKernel& its_kernel, Timeline& its_timeline, int core, int its_context)
      : kernel(its_kernel),
        timeline(its_timeline),
        processor{core, its_context != 0},
        context(its_context) {}

  void handle_event() override;

  [[nodiscard]] int core() const { return processor.core; }
  [[nodiscard]] bool runs_ahead() const { return mirror && mirror->is_open(); }
  [[nodiscard]] std::uint64_t priority() const { return Priority::actor(core(), context); }

  /// Keeps the processor busy for `duration`, plus any interruptions by noise.
  [[gnu::always_inline]] void work(Picoseconds duration, Kind kind) {
    const Picoseconds end = timeline.noise.finish(time, duration);
    timeline.times.*kind += duration;
    timeline.times.interrupted += end - time - duration;
    timeline.busy_until = time = end;
  }
  void work_until(Picoseconds end, Kind kind) { work(end - time, kind); }

  /// Idles until `end`. Noise delays the actor only if an interruption lasts beyond that.
  void idle_until(Picoseconds end, Kind kind) {
    if (end > time && !processor.offload) timeline.times.*kind += end - time;
    time = std::max({time, end, timeline.busy_until});
    work(0, kind);
  }

  /// Makes the actor runnable at `time`.
  void wake(EventQueue& events) {
    state = State::ready;
    if (!in_handler) events.schedule(*this, time, priority());
  }

  SimulationKernel& kernel;
  Timeline& timeline;
  Processor processor;
  int context;
  State state = State::idle;
  bool in_handler = false;
  bool perturbed = false;  ///< Its next command has had its random delay.
  Picoseconds time = 0;

  std::vector<std::byte> batch;
  std::size_t batch_bytes = 0;
  std::size_t next_command = 0;

  std::vector<std::byte> long_data;  ///< Of a move whose bytes it sends, or reads, in parts.
  std::size_t parts_read = 0;
  std::vector<PendingMove*> copies;  ///< Of the multicast that it is issuing.
  PendingMove* copying = nullptr;    ///< The move that it carries out line by line.
  /// With the flit model: the accesses that it must wait for before its next command.
  Transaction* accesses = nullptr;
  Kind accesses_kind = nullptr;
  std::deque<StartedMove> started;  ///< Oldest first.
  std::size_t max_in_flight = 0;    ///< How many of the latest moves this await leaves in flight.
  std::vector<Serial> returned;     ///< Complete moves that observers have yet to be notified of.

  std::unique_ptr<Mirror> mirror;  ///< Null until it first runs ahead.

  std::vector<mpb::Watch> watches;
  bool needs_reply = true;  ///< To the flag that it reads or waits for.
  std::uint64_t waits = 0;  ///< Counts its wake-ups, to detect stale sleepers.
  Picoseconds poll_period = 0;
  int lock = 0;  ///< The one it waits for.

  mpb::Call request;        ///< Of the call that it enters next, or entered last.
  std::uint64_t tasks = 0;  ///< Queued, the one that runs included.
  std::uint64_t draws = 0;  ///< How many random delays it has drawn.
  Picoseconds atomic_returns = 0;
  Picoseconds clock_read = -1;
  std::uint64_t clock_reads = 0;  ///< How many have followed each other with nothing between.
};

}  // namespace tilecast::emulator
