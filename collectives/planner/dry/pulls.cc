#include "collectives/planner/dry/pulls.hpp"

#include <span>

#include "collectives/planner/step_costs.hpp"

namespace tilecast::collectives {

DryPulls::DryPulls(const Problem& problem, const BufferBudget& budget, const Schedule& schedule,
                   const DryOptions& options)
    : hardware_(problem, private_costs(problem, options.sample_of.value_or(problem.bytes))),
      team_(problem, budget, schedule, options.windows, hardware_),
      cores_(problem.size()) {}

/// Unless the two calls fit the ring, the second must ask the readers of the first.
bool DryPulls::needs_call_before() {
  return 2 * team_.chunks.steps().ticks() * team_.shape.out_lanes >
         team_.ring_size(ChunkPlace::slot);
}

void DryPulls::begin_call(DryCall call) {
  DrySteps& steps = team_.chunks.steps();
  if (call == DryCall::after_first) {
    hardware_.reset();
    for (Core& core : cores_.all()) core.unread_call = -steps.ticks();
    return;
  }
  for (int rank = 0; rank < team_.problem.size(); ++rank) {
    cores_[rank].unread = steps.first<Send>(rank);
  }
}

/// Asks the readers of all the core's chunks that are a whole ring or more behind its next one.
Attempt DryPulls::claim(int rank, bool waits) {
  Core& core = cores_[rank];
  DryChunks& chunks = team_.chunks;
  DrySteps& steps = chunks.steps();
  const Tick lanes = team_.shape.out_lanes;
  const Tick reused = chunks.send_tick(rank) * lanes + chunks.next_send(rank).endpoint.lanes.out -
                      team_.ring_size(team_.place_for(chunks.sent_bytes(rank).bytes()));
  for (;; steps.advance<Send>(rank, core.unread)) {
    if (core.unread_call < 0 && core.unread.tick == steps.ticks()) {
      core.unread = steps.first<Send>(rank);
      core.unread_call = 0;
    }
    const Tick tick = core.unread_call + core.unread.tick;
    if (tick * lanes > reused) return Attempt::done;
    const int reader = steps.at<Send>(rank, core.unread).endpoint.peer;
    if (team_.credits.is_known(rank, reader, tick + 1)) continue;
    if (team_.turns.yields(rank)) return Attempt::suspended;
    core.has_cell = false;
    const Attempt read = team_.credits.read(rank, reader, tick + 1, waits);
    if (read != Attempt::done) return read;
  }
}

/// Makes the move, with the place of the core's next send as its target in the MPB.
void DryPulls::send_with(int rank, CopyingHardware::Move move) {
  DryChunks& chunks = team_.chunks;
  move.to_mpb = team_.place_for(move.bytes);
  const mpb::Picoseconds lands = hardware_.move(rank, move, team_.turns.clock(rank));
  const std::span<const Send> readers = chunks.readers(rank);
  for (const Send& send : readers) {
    const Endpoint& to = send.endpoint;
    team_.arrivals.add(to.peer, team_.number_of(chunks.send_tick(rank), to)) = lands;
    team_.notify(rank, to, lands);
  }
  chunks.pop_sends(rank, readers.size());
}

Attempt DryPulls::send(int rank, bool waits) {
  const Attempt claimed = claim(rank, waits);
  if (claimed == Attempt::done) {
    send_with(rank, {.bytes = team_.chunks.sent_bytes(rank).bytes(), .from_memory = true});
  }
  return claimed;
}

void DryPulls::read_chunk_flag(int rank, int sender) {
  hardware_.read_flag(rank, sender, team_.turns.clock(rank));
  cores_[rank].has_cell = true;
}

/// A chunk that is forwarded goes to the next slot in the same move, if that slot is free.
bool DryPulls::receive(int rank) {
  DryChunks& chunks = team_.chunks;
  if (!chunks.receive_is_in_place(rank)) {
    const bool may_relay =
        chunks.next_receive(rank).stride.piece == 0 && chunks.send_relays_receive(rank);
    const Attempt relay = may_relay ? claim(rank, false) : Attempt::failed;
    if (relay == Attempt::suspended) return false;

    const Receive& receive = chunks.next_receive(rank);
    CopyingHardware::Move move{.bytes = chunks.received_bytes(rank).bytes(),
                               .from_memory = receive.endpoint.peer == Receive::local,
                               .combines = receive.combine != Combine::none,
                               .to_memory = true};
    const bool came_with_flag =
        cores_[rank].has_cell && team_.place_for(move.bytes) == ChunkPlace::cell;
    if (!move.from_memory && !came_with_flag) move.from_mpb = receive.endpoint.peer;
    if (relay == Attempt::done) {
      move.to_memory = !chunks.receive_is_transient(rank);
      send_with(rank, move);
    } else {
      chunks.for_each_move(rank, [&](std::size_t bytes) {
        move.bytes = bytes;
        hardware_.move(rank, move, team_.turns.clock(rank));
      });
    }
  }
  team_.finish_receive(rank);
  return true;
}

}  // namespace tilecast::collectives
