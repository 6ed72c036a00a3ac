// Issues, times and completes moves, whether the core copies them or DMA does.
#include "emulator/kernel/moves.hpp"

#include <cstdint>

namespace tilecast::emulator {

[[gnu::flatten]] void PendingMove::handle_event() { moves.land(*this); }

void DmaQueue::handle_event() { moves.send_packets(*this, true); }

Moves::Moves(KernelState& state, Flags& flags)
    : state_(state), flags_(flags), posted_(state.cores), flag_orders_(state.cores) {
  const std::size_t queues =
      state.hardware.has_dma() ? state.cores * state.hardware.dma_queues() : 0;
  dma_queues_.reserve(queues);
  while (dma_queues_.size() < queues) dma_queues_.emplace_back(*this, dma_queues_.size());
}

[[gnu::noinline]] void Moves::grow_pool() { recycle(pool_.emplace_back(*this)); }

PendingMove& Moves::new_move(Actor& actor, const MoveInfo& info) {
  if (free_list_ == nullptr) [[unlikely]]
    grow_pool();
  PendingMove& pending = *std::exchange(free_list_, free_list_->next);
  pending.actor = &actor;
  pending.serial = ++serial_;
  pending.info = info;
  if (info.to_address || info.then.flag) ++writes_in_flight_;
  return pending;
}

[[gnu::flatten]] void Moves::begin(Actor& actor, const MoveInfo& info,
                                   std::span<const std::byte> payload) {
  PendingMove& pending = new_move(actor, info);
  read_source(pending, payload);
  if (state_.hardware.has_dma()) return issue_dma(pending);
  actor.work(state_.hardware.overhead(actor.processor), &Times::copying);
  actor.copying = &pending;
  pending.lines_done = 0;
  copy_line(actor);
}

void Moves::read_source(PendingMove& pending, std::span<const std::byte> payload) {
  Actor& actor = *pending.actor;
  const MoveInfo& info = pending.info;
  if (info.reads_address()) payload = {flags_.contents(info.from_address), info.bytes};
  if (info.mirrored) {
    actor.mirror->move(info, payload, pending.data);
  } else if (info.copy == Copy::more) {
    pending.data.clear();
  } else if (actor.long_data.empty()) {
    pending.data.assign(payload.begin(), payload.end());
  } else {
    pending.data = std::exchange(actor.long_data, {});
  }
  if (info.from_address.in_remote_memory() || info.to_address.in_remote_memory()) {
    actor.timeline.remote_bytes += info.bytes;
  }
  state_.notify(&Observer::move_began, actor, pending.serial, info,
                info.reads_address() || info.bytes == 1 ? payload : std::span<const std::byte>());
  if (info.core_needs_source()) reply_with_source(pending);
}

[[gnu::noinline]] void Moves::reply_with_source(PendingMove& pending) {
  Actor& actor = *pending.actor;
  const MoveInfo& info = pending.info;
  if (info.bytes > CommandBuffer::part_bytes(state_.chip.mpb)) {
    actor.long_data = std::exchange(pending.data, {});
    actor.parts_read = 0;
    return reply_with_part(actor);
  }
  state_.reader.reply(actor, 0, pending.data);
  if (!info.folds() || !info.to_address) return;
  // Any other command means that the core ended inside its operator.
  const Command command = state_.reader.peek(actor);
  if (command.opcode != Opcode::folded) return;
  const std::span<const std::byte> folded = CommandReader::body(actor, command);
  pending.data.assign(folded.begin(), folded.end());
  CommandReader::pop(actor, command);
}

[[gnu::noinline]] void Moves::reply_with_part(Actor& actor) {
  const std::size_t part = CommandBuffer::part_bytes(state_.chip.mpb);
  const std::span rest = std::span(actor.long_data).subspan(actor.parts_read++ * part);
  state_.reader.reply(actor, 0, rest.first(std::min(part, rest.size())));
  if (rest.size() <= part) actor.long_data = std::vector<std::byte>();
}

[[gnu::noinline]] void Moves::copy_line(Actor& actor) {
  Hardware& hardware = state_.hardware;
  if (hardware.has_flits()) return copy_line_by_flits(actor);
  PendingMove& pending = *actor.copying;
  const MoveInfo& info = pending.info;
  WriteTimes written = {actor.time, actor.time};
  if (info.bytes != 0) {
    written = hardware.copy_line(actor.processor, info, pending.lines_done++, actor.time);
    actor.work_until(written.complete, &Times::copying);
    if (pending.lines_done < hardware.lines_of(info)) return;
  }
  if (info.then.flag && !info.with_flag) {
    // To a core that copies, a signal is a flag write like any other.
    if (info.bytes != 0) actor.work(hardware.overhead(actor.processor), &Times::copying);
    written = hardware.write_line(actor.core(), info.then.flag, actor.time);
    actor.work_until(written.complete, &Times::copying);
  }
  end_copy(actor);
  schedule_landing(pending, written.lands);
}

void Moves::end_copy(Actor& actor) {
  const PendingMove& pending = *std::exchange(actor.copying, nullptr);
  if (!state_.reports_returns) return;
  if (pending.info.started) return actor.started.push_back({pending.serial, actor.time});
  actor.returned.push_back(pending.serial);
}

void Moves::issue_dma(PendingMove& pending) {
  Hardware& hardware = state_.hardware;
  Actor& actor = *pending.actor;
  const MoveInfo& info = pending.info;
  if (info.started) {
    // A program need never await its moves, so drop those that are complete: they delay no later
    // await.
    while (!state_.reports_returns && !actor.started.empty() &&
           actor.started.front().complete <= state_.now()) {
      actor.started.pop_front();
    }
    actor.started.push_back({pending.serial});
  } else {
    actor.state = Actor::State::moving;
  }
  if (info.copy == Copy::more) [[unlikely]]
    return actor.copies.push_back(&pending);

  hardware.begin_dma(actor.processor, info, pending.dma);
  if (info.copy != Copy::only || hardware.has_flits()) [[unlikely]]
    begin_transfer(pending);
  actor.work(pending.dma.issue, &Times::copying);
  pending.ready = actor.time + pending.dma.start_up;
  pending.next = nullptr;
  DmaQueue& queue = dma_queues_[static_cast<std::size_t>(actor.core()) * hardware.dma_queues() +
                                pending.dma.queue];
  const bool was_idle = queue.first == nullptr;
  (was_idle ? queue.first : queue.last->next) = &pending;
  queue.last = &pending;
  if (was_idle) send_packets(queue, false);
}

void Moves::send_packets(DmaQueue& queue, bool in_handler) {
  while (PendingMove* pending = queue.first) {
    const Picoseconds start = std::max(queue.free, pending->ready);
    // A move that finds its DMA port free reserves its first packet when it is issued.
    const bool at_issue =
        !in_handler && pending->dma.done == 0 && start == pending->ready && !pending->transfer;
    if (in_handler && !state_.events.proceed(queue, start, queue.priority)) return;
    if (!in_handler && !at_issue) return state_.events.schedule(queue, start, queue.priority);
    if (pending->transfer) [[unlikely]]
      return send_next_packet(queue);

    const Processor processor = pending->actor->processor;
    queue.free = state_.hardware.send_packet(processor, pending->info, pending->dma, start);
    if (pending->dma.done < pending->info.bytes) continue;
    queue.first = pending->next;
    complete(*pending,
             state_.hardware.finish_dma(processor.core, pending->info, pending->dma, start));
  }
}

void Moves::complete(PendingMove& pending, WriteTimes written) {
  Actor& actor = *pending.actor;
  if (pending.info.then.flag) {
    written.lands = std::max(written.lands, flags_land(actor.core()));
    written.complete = std::max(written.complete, written.lands);
  }
  return_move(actor, pending.serial, pending.info.started, written.complete);
  schedule_landing(pending, written.lands);
}

void Moves::return_move(Actor& actor, Serial move, bool started, Picoseconds complete) {
  if (started) {
    const auto precedes = [](const StartedMove& other, Serial serial) {
      return other.serial < serial;
    };
    std::lower_bound(actor.started.begin(), actor.started.end(), move, precedes)->complete =
        complete;
    if (actor.state == Actor::State::awaiting && try_finish_await(actor)) actor.wake(state_.events);
  } else {
    if (state_.reports_returns) actor.returned.push_back(move);
    actor.idle_until(complete, &Times::copying);
    actor.wake(state_.events);
  }
}

void Moves::await_all_but(Actor& actor, std::size_t count) {
  actor.max_in_flight = count;
  if (!try_finish_await(actor)) actor.state = Actor::State::awaiting;
}

bool Moves::try_finish_await(Actor& actor) {
  if (actor.started.size() <= actor.max_in_flight) return true;
  const std::size_t due = actor.started.size() - actor.max_in_flight;
  Picoseconds complete = 0;
  // Search backwards: the latest move is the likeliest to be unfinished.
  for (std::size_t left = due; left > 0; --left) {
    if (actor.started[left - 1].complete == unknown_time) return false;
    complete = std::max(complete, actor.started[left - 1].complete);
  }
  for (std::size_t left = due; left > 0; --left) {
    if (state_.reports_returns) actor.returned.push_back(actor.started.front().serial);
    actor.started.pop_front();
  }
  if (complete > actor.time) actor.idle_until(complete, &Times::copying);
  return true;
}

[[gnu::flatten]] void Moves::write_flag(Actor& actor, mpb::Signal signal) {
  PendingMove& pending = new_move(actor, {.then = signal});
  state_.notify(&Observer::flag_write_began, actor, pending.serial, signal);
  actor.work(state_.hardware.issue(actor.processor, signal.flag, true) +
                 state_.hardware.turn_to(actor.processor, signal.flag, true),
             &Times::copying);
  if (state_.hardware.has_flits()) [[unlikely]]
    return write_flag_by_flits(pending);
  const WriteTimes written = state_.hardware.write_line(actor.core(), signal.flag, actor.time);
  actor.work_until(written.complete, &Times::copying);

  const Picoseconds lands = std::max(written.lands, flags_land(actor.core()));
  if (lands > actor.time) {
    std::vector<Posted>& posted = posted_[static_cast<std::size_t>(actor.core())];
    std::erase_if(posted, [this](const Posted& write) { return write.lands <= state_.now(); });
    posted.push_back({signal.flag, lands});
  }
  schedule_landing(pending, lands);
}

Picoseconds Moves::flags_land(int core, mpb::Address start, std::uint64_t bytes) const {
  Picoseconds lands = 0;
  for (const Posted& write : posted_[static_cast<std::size_t>(core)]) {
    if (start.in_mpb() && write.flag.core == start.core &&
        write.flag.offset < start.offset + bytes &&
        start.offset < write.flag.offset + state_.chip.line) {
      lands = write.lands;
    }
  }
  return lands;
}

void Moves::schedule_landing(PendingMove& pending, Picoseconds time) {
  if (!pending.info.to_address && !pending.info.then.flag) return recycle(pending);
  state_.events.schedule(pending, time, Priority::landing(pending.serial));
}

void Moves::land(PendingMove& pending) {
  const Actor& actor = *pending.actor;
  const mpb::Address target = pending.info.to_address;
  const mpb::Signal signal = pending.info.then;
  --writes_in_flight_;
  last_landing_ = state_.now();
  if (is_exposed(target)) {
    state_.reader.deliver(target.core, target.offset - first_exposed_offset,
                          std::exchange(pending.data, {}));
  } else if (target) {
    const std::vector<std::byte>& data = pending.shared_data ? *pending.shared_data : pending.data;
    state_.notify(&Observer::data_landing, actor, pending.serial, target, data);
    flags_.overwrite(target, data);
    if (pending.shared_data) pending.shared_data = nullptr;
  }
  if (signal.flag) {
    state_.notify(&Observer::flag_landing, actor, pending.serial, signal);
    flags_.store(signal.flag, std::as_bytes(std::span(&signal.value, 1)));
  }
  if (target && target.core != signal.flag.core) flags_.changed(target.core);
  recycle(pending);
}

}  // namespace tilecast::emulator
