// The life of a move, whether its core copies it or hands it to DMA.
#include "emulator/kernel/moves.hpp"

namespace tilecast::emulator {

[[gnu::flatten]] void Transfer::act() { moves.land(*this); }

void Channel::act() { moves.send_packets(*this, true); }

Moves::Moves(Stage& stage, Flags& flags) : stage_(stage), flags_(flags), posted_(stage.cores) {
  const std::size_t channels =
      stage.hardware.has_dma() ? stage.cores * stage.hardware.channels() : 0;
  channels_.reserve(channels);
  while (channels_.size() < channels) channels_.emplace_back(*this, channels_.size());
}

[[gnu::noinline]] void Moves::add_spare() { recycle(transfers_.emplace_back(*this)); }

Transfer& Moves::new_transfer(Actor& actor, const MoveOrder& order) {
  if (spare_ == nullptr) [[unlikely]]
    add_spare();
  Transfer& transfer = *std::exchange(spare_, spare_->next);
  transfer.actor = &actor;
  transfer.serial = ++serial_;
  transfer.order = order;
  return transfer;
}

[[gnu::flatten]] void Moves::begin(Actor& actor, const MoveOrder& order,
                                   std::span<const std::byte> given) {
  Transfer& transfer = new_transfer(actor, order);
  take_source(transfer, given);
  if (stage_.hardware.has_dma()) return hand_to_dma(transfer);
  actor.work(stage_.hardware.overhead(actor.processor), &Times::copying);
  actor.copying = &transfer;
  transfer.lines_done = 0;
  copy_line(actor);
}

void Moves::take_source(Transfer& transfer, std::span<const std::byte> given) {
  Actor& actor = *transfer.actor;
  const MoveOrder& order = transfer.order;
  if (order.reads_mpb()) given = {flags_.contents(order.from_mpb), order.bytes};
  transfer.data.assign(given.begin(), given.end());
  stage_.tell(&Observer::move_began, actor, transfer.serial, order,
              order.reads_mpb() ? given : std::span<const std::byte>());
  if (order.core_needs_source()) hand_source_to_core(transfer);
}

[[gnu::noinline]] void Moves::hand_source_to_core(Transfer& transfer) {
  Actor& actor = *transfer.actor;
  const MoveOrder& order = transfer.order;
  stage_.exchange.answer(actor, 0, transfer.data);
  if (!order.folds() || !order.to_mpb) return;
  // Anything else means that the core ended inside its operator.
  const Command request = stage_.exchange.peek(actor);
  if (request.ask != Opcode::folded) return;
  const std::span<const std::byte> folded = Exchange::body(actor, request);
  transfer.data.assign(folded.begin(), folded.end());
  Exchange::pop(actor, request);
}

[[gnu::noinline]] void Moves::copy_line(Actor& actor) {
  Hardware& hardware = stage_.hardware;
  Transfer& transfer = *actor.copying;
  const MoveOrder& order = transfer.order;
  Written written = {actor.time, actor.time};
  if (order.bytes != 0) {
    written = hardware.copy_line(actor.processor, order, transfer.lines_done++, actor.time);
    actor.work_until(written.complete, &Times::copying);
    if (transfer.lines_done < hardware.lines_of(order)) return;
  }
  if (order.then.flag && !order.with_flag) {
    // To a core that copies, a signal is a flag write like any other.
    if (order.bytes != 0) actor.work(hardware.overhead(actor.processor), &Times::copying);
    written = hardware.write_line(actor.core(), order.then.flag.core, actor.time);
    actor.work_until(written.complete, &Times::copying);
  }
  actor.copying = nullptr;
  if (order.started) {
    if (stage_.observed) actor.started.push_back({transfer.serial, actor.time});
  } else if (stage_.observed) {
    actor.returned.push_back(transfer.serial);
  }
  schedule_landing(transfer, written.lands);
}

void Moves::hand_to_dma(Transfer& transfer) {
  Hardware& hardware = stage_.hardware;
  Actor& actor = *transfer.actor;
  const MoveOrder& order = transfer.order;
  hardware.open_stream(actor.processor, order, transfer.stream);
  actor.work(transfer.stream.issue, &Times::copying);
  transfer.ready = actor.time + transfer.stream.start_up;
  transfer.next = nullptr;
  if (order.started) {
    // A program need never await its moves. Those that are over hold up no later await.
    if (!stage_.observed && actor.started.size() == actor.started.capacity()) {
      const auto under_way = [this](const Started& move) { return move.complete > stage_.now(); };
      actor.started.erase(actor.started.begin(),
                          std::find_if(actor.started.begin(), actor.started.end(), under_way));
      actor.started.reserve(2 * actor.started.size());
    }
    actor.started.push_back({transfer.serial});
  } else {
    actor.state = Actor::State::moving;
  }

  Channel& channel = channels_[static_cast<std::size_t>(actor.core()) * hardware.channels() +
                               transfer.stream.channel];
  const bool was_idle = channel.first == nullptr;
  (was_idle ? channel.first : channel.last->next) = &transfer;
  channel.last = &transfer;
  if (was_idle) send_packets(channel, false);
}

void Moves::send_packets(Channel& channel, bool acting) {
  while (Transfer* transfer = channel.first) {
    const Picoseconds start = std::max(channel.free, transfer->ready);
    // A transfer that finds its port free books its first packet as it is issued.
    const bool at_issue = !acting && transfer->stream.done == 0 && start == transfer->ready;
    if (acting && !stage_.events.proceed(channel, start, channel.rank)) return;
    if (!acting && !at_issue) return stage_.events.schedule(channel, start, channel.rank);

    const Processor processor = transfer->actor->processor;
    channel.free = stage_.hardware.send_packet(processor, transfer->order, transfer->stream, start);
    if (transfer->stream.done < transfer->order.bytes) continue;
    channel.first = transfer->next;
    complete(*transfer, stage_.hardware.close_stream(processor.core, transfer->order,
                                                     transfer->stream, start));
  }
}

void Moves::complete(Transfer& transfer, Written written) {
  Actor& actor = *transfer.actor;
  if (transfer.order.then.flag) {
    written.lands = std::max(written.lands, flags_land(actor.core()));
    written.complete = std::max(written.complete, written.lands);
  }
  if (transfer.order.started) {
    const auto precedes = [](const Started& move, Serial serial) { return move.serial < serial; };
    std::lower_bound(actor.started.begin(), actor.started.end(), transfer.serial, precedes)
        ->complete = written.complete;
    if (actor.state == Actor::State::awaiting && try_to_stop_awaiting(actor))
      actor.wake(stage_.events);
  } else {
    if (stage_.observed) actor.returned.push_back(transfer.serial);
    actor.rest_until(written.complete, &Times::copying);
    actor.wake(stage_.events);
  }
  schedule_landing(transfer, written.lands);
}

void Moves::await_all_but(Actor& actor, std::size_t count) {
  actor.may_stay = count;
  if (!try_to_stop_awaiting(actor)) actor.state = Actor::State::awaiting;
}

bool Moves::try_to_stop_awaiting(Actor& actor) {
  if (actor.started.size() <= actor.may_stay) return true;
  const std::span<const Started> due(actor.started.data(), actor.started.size() - actor.may_stay);
  Picoseconds complete = 0;
  // The latest is the likeliest to be unknown.
  for (std::size_t left = due.size(); left > 0; --left) {
    if (due[left - 1].complete == Started::unknown) return false;
    complete = std::max(complete, due[left - 1].complete);
  }
  if (stage_.observed) {
    for (const Started& move : due) actor.returned.push_back(move.serial);
  }
  actor.started.erase(actor.started.begin(), actor.started.begin() + std::ssize(due));
  if (complete > actor.time) actor.rest_until(complete, &Times::copying);
  return true;
}

[[gnu::flatten]] void Moves::write_flag(Actor& actor, mpb::Signal signal) {
  Transfer& transfer = new_transfer(actor, {.then = signal});
  stage_.tell(&Observer::flag_write_began, actor, transfer.serial, signal);
  actor.work(stage_.hardware.issue(actor.processor, signal.flag.core, true), &Times::copying);
  const Written written = stage_.hardware.write_line(actor.core(), signal.flag.core, actor.time);
  actor.work_until(written.complete, &Times::copying);

  const Picoseconds lands = std::max(written.lands, flags_land(actor.core()));
  if (lands > actor.time) {
    std::vector<Posted>& posted = posted_[static_cast<std::size_t>(actor.core())];
    std::erase_if(posted, [this](const Posted& write) { return write.lands <= stage_.now(); });
    posted.push_back({signal.flag, lands});
  }
  schedule_landing(transfer, lands);
}

Picoseconds Moves::flags_land(int core, mpb::Address start, std::uint64_t bytes) const {
  Picoseconds lands = 0;
  for (const Posted& write : posted_[static_cast<std::size_t>(core)]) {
    if (write.flag.core == start.core && write.flag.offset < start.offset + bytes &&
        start.offset < write.flag.offset + stage_.chip.line) {
      lands = write.lands;
    }
  }
  return lands;
}

void Moves::schedule_landing(Transfer& transfer, Picoseconds time) {
  if (!transfer.order.to_mpb && !transfer.order.then.flag) return recycle(transfer);
  stage_.events.schedule(transfer, time, Rank::landing(transfer.serial));
}

void Moves::land(Transfer& transfer) {
  const Actor& actor = *transfer.actor;
  const mpb::Address target = transfer.order.to_mpb;
  const mpb::Signal signal = transfer.order.then;
  if (target) {
    stage_.tell(&Observer::data_landing, actor, transfer.serial, target, transfer.data);
    flags_.overwrite(target, transfer.data);
  }
  if (signal.flag) {
    stage_.tell(&Observer::flag_landing, actor, transfer.serial, signal);
    flags_.store(signal.flag, std::as_bytes(std::span(&signal.value, 1)));
  }
  if (target && target.core != signal.flag.core) flags_.changed(target.core);
  recycle(transfer);
}

}  // namespace tilecast::emulator
