#include "collectives/planner/dry/pushes.hpp"

#include <algorithm>

namespace tilecast::collectives {

using mpb::Picoseconds;

DryPushes::DryPushes(const Problem& problem, const BufferBudget& budget, const Schedule& schedule,
                     const DryOptions& options)
    : hardware_(problem),
      team_(problem, budget, schedule, options.windows, hardware_),
      paced_(team_.chunks.steps().chunk() > budget.inline_bytes),
      zero_copy_(schedule.parameters.zero_copy == ZeroCopy::on),
      cores_(problem.size()),
      in_flight_(problem.size(), max_fan) {}

/// The credits that a core has learnt in one call spare it polls in the next. They make no
/// difference if the two calls fit the ring, and little if each goes round it several times.
bool DryPushes::needs_call_before() {
  const Tick chunks = team_.chunks.steps().ticks() * team_.shape.in_lanes;
  return 2 * chunks > team_.ring_size(ChunkPlace::slot) &&
         chunks < 3 * team_.ring_size(zero_copy_ ? ChunkPlace::memory : ChunkPlace::slot);
}

void DryPushes::begin_call(DryCall call) {
  if (call == DryCall::after_first) {
    hardware_.reset();
    cores_.reset();
  }
  if (call != DryCall::first) floor_ = -team_.chunks.steps().ticks();
  if (call == DryCall::sample) floor_ -= team_.ring_size(ChunkPlace::cell);
  for (int rank = 0; rank < team_.problem.size(); ++rank) {
    team_.credits.acknowledge(rank, team_.chunks.receive_tick(rank));
  }
}

ChunkPlace DryPushes::place_of(const Endpoint& endpoint, std::size_t bytes) const {
  // An alltoall in place takes no puts.
  if (is_put(endpoint) && team_.problem.op != Op::alltoall) return ChunkPlace::memory;
  return team_.place_for(bytes);
}

bool DryPushes::may_send_early(int rank) {
  DryChunks& chunks = team_.chunks;
  if (paced_) {
    const Tick now = chunks.receive_tick(rank);
    const Tick ahead = chunks.send_tick(rank) - now;
    // The second test spares computing the send's step.
    if (cores_[rank].failed_in == now || ahead > (zero_copy_ ? team_.shape.put_lead : slot_lead) ||
        ahead > lead(chunks.next_send(rank).endpoint)) {
      return false;
    }
  }
  return chunks.send_is_ready(rank);
}

/// A core that has nothing to send at first reads some addresses while it is idle.
void DryPushes::read_address(int rank, int owner) {
  if (team_.credits.must_read_address(rank, owner) && cores_[rank].free_address_reads-- <= 0) {
    hardware_.read_flag(rank, owner, team_.turns.clock(rank));
  }
}

/// Finds out whether the receiver has finished with the chunk that had this place before.
Attempt DryPushes::claim(int rank, const Endpoint& to, ChunkPlace place, bool waits) {
  const Tick earlier =
      team_.number_of(team_.chunks.send_tick(rank) - floor_, to) - team_.ring_size(place);
  if (earlier < 0) return Attempt::done;
  const Tick credit = floor_ + earlier / team_.shape.in_lanes + 1;
  if (team_.credits.is_known(rank, to.peer, credit)) return Attempt::done;
  return team_.credits.read(rank, to.peer, credit, waits);
}

/// A core that only sends may issue far more than its DMA ports have sent. Its puts are to take
/// their links in order of time, and not ahead of other cores'.
void DryPushes::follow_dma_port(int rank) {
  if (!team_.chunks.receiving(rank)) team_.turns.postpone(rank, cores_[rank].last_put_leaves);
}

Attempt DryPushes::send(int rank, bool waits) {
  Core& core = cores_[rank];
  DryChunks& chunks = team_.chunks;
  const Endpoint to = chunks.next_send(rank).endpoint;
  const BufferSpan source = chunks.sent_bytes(rank);
  const ChunkPlace target = place_of(to, source.bytes());
  if (chunks.sends_in_first_step(rank)) core.free_address_reads = 0;
  if (is_put(to)) read_address(rank, to.peer);
  const Attempt claimed = claim(rank, to, target, waits);
  if (claimed == Attempt::failed) core.failed_in = chunks.receive_tick(rank);
  if (claimed != Attempt::done) return claimed;

  Picoseconds& lands = team_.arrivals.add(to.peer, team_.number_of(chunks.send_tick(rank), to));
  const auto [leaves, acknowledged] = hardware_.put(
      {rank, to.peer, to.hint, target, source.bytes()}, team_.turns.clock(rank), lands);
  core.last_put_leaves = leaves;
  follow_dma_port(rank);
  // A core need not await a put into a cell, but it can only await all its puts up to some point.
  core.acknowledged = std::max(core.acknowledged, acknowledged);
  if (target != ChunkPlace::cell) in_flight_.at(rank, core.puts++) = {source, core.acknowledged};
  team_.notify(rank, to, lands);
  chunks.pop_sends(rank);
  return Attempt::done;
}

void DryPushes::await_reads_of(int rank, BufferSpan target) {
  const std::size_t puts = cores_[rank].puts;
  Picoseconds& clock = team_.turns.clock(rank);
  for (std::size_t later = 0; later < std::min(puts, in_flight_.width()); ++later) {
    const PutInFlight& put = in_flight_.at(rank, puts - 1 - later);
    if (put.acknowledged <= clock) return;
    if (put.source.overlaps(target)) clock = put.acknowledged;
  }
}

bool DryPushes::receive(int rank) {
  DryChunks& chunks = team_.chunks;
  const Receive& receive = chunks.next_receive(rank);
  const Endpoint& from = receive.endpoint;
  const BufferSpan into = chunks.received_bytes(rank);
  ChunkPlace source = ChunkPlace::memory;
  bool moves = !chunks.receive_is_in_place(rank);
  if (from.peer != Receive::local) {
    source = place_of(from, into.bytes());
    moves = into.bytes() > 0 && source != ChunkPlace::memory;
    const Tick implied = chunks.receive_tick(rank) - lead(from);
    if (paced_ && implied >= 0) team_.credits.infer(rank, from.peer, implied);
  }
  if (moves) {
    await_reads_of(rank, into);
    chunks.for_each_move(rank, [&](std::size_t bytes) {
      hardware_.copy(rank, source, bytes, receive.combine != Combine::none,
                     team_.turns.clock(rank));
    });
  }
  team_.finish_receive(rank);
  follow_dma_port(rank);
  return true;
}

}  // namespace tilecast::collectives
