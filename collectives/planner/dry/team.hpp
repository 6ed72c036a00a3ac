// The state of a dry run that does not depend on whether senders push or receivers pull.
#pragma once

#include <algorithm>
#include <cstddef>

#include "collectives/planner/dry/arrivals.hpp"
#include "collectives/planner/dry/chunks.hpp"
#include "collectives/planner/dry/credits.hpp"
#include "collectives/planner/dry/turns.hpp"
#include "collectives/planner/fit.hpp"

namespace tilecast::collectives {

class DryTeam {
 public:
  /// The arguments must outlive it.
  DryTeam(const Problem& call, const BufferBudget& space, const Schedule& schedule,
          StepWindows windows, FlagHardware& hardware)
      : problem(call),
        budget(space),
        shape(schedule.shape(call)),
        chunks(call, schedule, shape, windows),
        turns(call.size(), call.chip().costs.issue + call.chip().costs.startup),
        credits(call.size(), hardware, turns),
        arrivals(call.size()),
        hardware_(hardware),
        slots_(slots_for(call, space, chunks.steps().chunk())),
        awaited_(call.size()) {}

  [[nodiscard]] ChunkPlace place_for(std::size_t bytes) const {
    return bytes <= budget.inline_bytes ? ChunkPlace::cell : ChunkPlace::slot;
  }
  /// How many chunks with such a place the ring holds. One in memory needs only a cell.
  [[nodiscard]] Tick ring_size(ChunkPlace place) const {
    return static_cast<Tick>(place == ChunkPlace::slot ? slots_ : budget.cells);
  }

  /// Tells a chunk from all others that have the same receiver.
  [[nodiscard]] Tick number_of(Tick tick, const Endpoint& endpoint) const {
    return tick * shape.in_lanes + endpoint.lanes.in;
  }

  /// Wakes the receiver of the core's next send, if it waits for that.
  void notify(int rank, const Endpoint& to, mpb::Picoseconds lands) {
    Awaited& awaited = awaited_[to.peer];
    if (awaited.number != number_of(chunks.send_tick(rank), to)) return;
    awaited = {};
    if (!budget.pushes) hardware_.add_poller(-1, to.peer, rank);
    turns.wake(to.peer, lands - hardware_.wait_overhead());
  }

  /// Moves the core's clock on to when it can read the flag of its next receive. False if its turn
  /// ends first.
  bool await_chunk(int rank) {
    const Endpoint& from = chunks.next_receive(rank).endpoint;
    if (from.peer == Receive::local) return !turns.yields(rank);
    const Tick number = number_of(chunks.receive_tick(rank), from);
    const mpb::Picoseconds* lands = arrivals.find(rank, number);
    if (lands == nullptr) {
      awaited_[rank] = {number};
      if (!budget.pushes) hardware_.add_poller(1, rank, from.peer);
      return false;
    }
    turns.clock(rank) = std::max(turns.clock(rank), *lands - hardware_.wait_overhead());
    if (turns.yields(rank)) return false;
    arrivals.remove(rank, number);
    return true;
  }

  void finish_receive(int rank) {
    chunks.pop_receive(rank);
    credits.acknowledge(rank, chunks.receive_tick(rank));
  }

  const Problem& problem;
  const BufferBudget& budget;
  const Shape shape;
  DryChunks chunks;
  DryTurns turns;
  DryCredits credits;
  DryArrivals arrivals;

 private:
  struct Awaited {
    Tick number = -1;
  };

  FlagHardware& hardware_;
  std::size_t slots_;
  ByRank<Awaited> awaited_;  ///< The chunk that has not been sent yet.
};

}  // namespace tilecast::collectives
