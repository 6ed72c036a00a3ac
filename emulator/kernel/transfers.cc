// The moves whose completion is an event: multicasts, and all moves of the flit model. Each packet
// is a transaction. A move lands when all its packets have, and is complete when all are answered.
#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

#include "emulator/kernel/moves.hpp"

namespace tilecast::emulator {

/// A move that DMA sends as transactions. It outlives its `PendingMove`s, which end as they land.
struct Transfer {
  struct Target {
    PendingMove* move = nullptr;
    Serial serial = 0;
    mpb::Address data;
    mpb::Address flag;
    mpb::Route back;
    std::uint64_t unlanded = 0;    ///< Packets.
    std::uint64_t unanswered = 0;  ///< Packets, and one more until the signal has landed.
    WriteTimes times = {};
  };

  Actor* actor = nullptr;
  MoveInfo info;
  DmaTransfer dma;
  std::uint64_t unsent = 0;
  bool signal_packet = false;  ///< The last packet is the signal.
  bool signal_apart = false;   ///< The signal leaves once the data is acknowledged.
  std::vector<Target> targets;
  std::shared_ptr<const MulticastTree> tree;
  std::vector<std::vector<std::size_t>> targets_at;  ///< By the tree's receivers.
};

void Moves::copy_line_by_flits(Actor& actor) {
  Hardware& hardware = state_.hardware;
  PendingMove& pending = *actor.copying;
  const MoveInfo& info = pending.info;
  Transaction& access = state_.accesses_of(actor, &Times::copying);
  const TimeCallback land = [this, &pending](Picoseconds time) { schedule_landing(pending, time); };
  const TimeCallback ignore = [](Picoseconds /*time*/) {};
  const bool signals = info.then.flag && !info.with_flag;
  if (info.bytes != 0) {
    const bool last = pending.lines_done + 1 == hardware.lines_of(info);
    hardware.copy_line(access, actor.processor, info, pending.lines_done++,
                       last && !signals ? land : ignore);
    if (!last) return;
    if (signals) access.delay(hardware.overhead(actor.processor));
  }
  if (signals) hardware.write_line(access, actor.core(), info.then.flag, land);
  if (!signals && info.bytes == 0) access.then(land);
  end_copy(actor);
}

void Moves::write_flag_by_flits(PendingMove& pending) {
  const int core = pending.actor->core();
  const auto index = static_cast<std::size_t>(core);
  std::erase_if(posted_[index],
                [this](const Posted& write) { return write.lands <= state_.now(); });
  posted_[index].push_back({pending.info.then.flag, unknown_time});
  OrderedFlag& flag = flag_orders_[index].flags[pending.serial];
  flag.move = &pending;
  state_.write_line(*pending.actor, pending.info.then.flag, [this, &flag](Picoseconds time) {
    flag.arrives = time;
    land_in_order(flag.move->actor->core());
  });
}

void Moves::await_flag(Actor& actor) {
  actor.state = Actor::State::moving;
  flag_orders_[static_cast<std::size_t>(actor.core())].waiting.push_back(&actor);
}

/// A flag or a signal lands only after its core's earlier flag writes.
void Moves::land_in_order(int core) {
  FlagOrder& order = flag_orders_[static_cast<std::size_t>(core)];
  std::vector<Posted>& posted = posted_[static_cast<std::size_t>(core)];
  while (!order.flags.empty() && order.flags.begin()->second.arrives != unknown_time) {
    const OrderedFlag flag = std::move(order.flags.extract(order.flags.begin()).mapped());
    Picoseconds time = std::max({flag.arrives, order.last_landing, state_.now()});
    if (flag.landed) {
      if (!state_.hardware.has_flits()) time = std::max(time, flags_land(core));
      flag.landed(time);
    } else {
      order.last_landing = std::ranges::find(posted, unknown_time, &Posted::lands)->lands = time;
      for (Actor* actor : std::exchange(order.waiting, {})) {
        actor->idle_until(state_.now(), &Times::copying);
        actor->wake(state_.events);
      }
    }
    schedule_landing(*flag.move, time);
  }
}

void Moves::begin_transfer(PendingMove& pending) {
  Hardware& hardware = state_.hardware;
  Actor& actor = *pending.actor;
  const MoveInfo& info = pending.info;
  pending.transfer = std::make_shared<Transfer>();
  Transfer& transfer = *pending.transfer;
  transfer.actor = &actor;
  transfer.info = info;
  transfer.dma = pending.dma;
  transfer.signal_packet = hardware.signal_follows(info) && !info.with_flag;
  transfer.signal_apart = info.then.flag && !hardware.signal_follows(info);
  const std::uint64_t packet = state_.chip.network.packet;
  transfer.unsent = std::max<std::uint64_t>((info.bytes + packet - 1) / packet, 1) +
                    (transfer.signal_packet ? 1 : 0);
  actor.copies.push_back(&pending);
  for (PendingMove* copy : actor.copies) {
    transfer.targets.push_back({copy, copy->serial, copy->info.to_address, copy->info.then.flag,
                                pending.dma.target.back, transfer.unsent,
                                transfer.unsent + (info.then.flag ? 1 : 0)});
  }
  actor.copies.clear();
  if (info.copy == Copy::only) return;

  const auto data = std::make_shared<std::vector<std::byte>>(std::exchange(pending.data, {}));
  const mpb::Topology& topology = hardware.interconnect().packets().topology();
  std::map<std::size_t, std::size_t> receiver_at;
  std::vector<Tile> tiles;
  for (std::size_t index = 0; index < transfer.targets.size(); ++index) {
    transfer.targets[index].move->shared_data = data;
    const Tile tile = state_.floorplan.tile(transfer.targets[index].data.core);
    const auto [found, fresh] = receiver_at.emplace(topology.router(tile), tiles.size());
    if (fresh) tiles.push_back(tile);
    transfer.targets_at.resize(tiles.size());
    transfer.targets_at[found->second].push_back(index);
  }
  transfer.tree = std::make_shared<MulticastTree>(topology, state_.floorplan.tile(actor.core()),
                                                  tiles, info.hint);
  for (std::size_t receiver = 0; receiver < tiles.size(); ++receiver) {
    for (const std::size_t index : transfer.targets_at[receiver]) {
      transfer.targets[index].back = transfer.tree->receivers[receiver].back;
    }
  }
  pending.dma.queue = hardware.dma_queue_of(transfer.tree->nodes.front().direction);
}

/// The request for a path enters the router. If no other multicast holds one of its links, it goes
/// to the farthest receiver, and its grant returns as a credit does. Otherwise the source backs off
/// for a random time. Unless this returns true, the queue has its next event.
bool Moves::has_path(DmaQueue& queue, const Transfer& transfer) {
  Interconnect& interconnect = state_.hardware.interconnect();
  const MulticastTree& tree = *transfer.tree;
  if (queue.path && queue.path->nodes == tree.nodes) return true;
  if (queue.path) interconnect.release(*std::exchange(queue.path, nullptr), state_.now());

  const NetworkDescription& network = state_.chip.network;
  double cycles = network.entry_cycles;
  if (std::exchange(queue.asks_for_path, true)) {
    if (interconnect.reserve(tree)) {
      queue.asks_for_path = false;
      queue.path = transfer.tree;
      cycles = tree.depth * (network.hop_cycles + network.credit_cycles);
    } else {
      const auto longest = static_cast<std::uint64_t>(network.backoff_cycles);
      cycles = static_cast<double>(1 + scramble(0, queue.priority, queue.clashes++) % longest);
    }
  }
  queue.free = state_.now() + duration_of(cycles, period_of(network.clock_mhz));
  state_.events.schedule(queue, queue.free, queue.priority);
  return false;
}

/// The queue then stands still until `packet_left`.
void Moves::send_next_packet(DmaQueue& queue) {
  const std::shared_ptr<Transfer> transfer = queue.first->transfer;
  if (transfer->tree && !has_path(queue, *transfer)) return;
  Hardware& hardware = state_.hardware;
  DmaTransfer& dma = transfer->dma;
  Transaction& access = hardware.interconnect().new_transaction();
  TimeCallback left = [this, &queue](Picoseconds time) { packet_left(queue, time); };

  const bool is_signal = --transfer->unsent == 0 && transfer->signal_packet;
  auto bytes = static_cast<std::uint32_t>(state_.chip.line);
  if (!is_signal) {
    bytes = hardware.fetch_packet(access, transfer->actor->processor, transfer->info, dma, left);
    if (dma.gets) left = nullptr;
  }
  if (transfer->tree) {
    const auto receive = [=, this](std::size_t receiver, const Packet& copy) {
      for (const std::size_t target : transfer->targets_at[receiver]) {
        Transaction& store = state_.hardware.interconnect().new_transaction();
        store_packet(store, transfer, target, bytes, is_signal);
        store.run(copy);
      }
    };
    access.multicast(transfer->tree, bytes, std::move(left), receive);
  } else if (dma.puts) {
    access.send(dma.target.there, bytes, PacketKind::request, std::move(left));
    store_packet(access, transfer, 0, bytes, is_signal);
  } else {
    if (left) {
      access.apply([this, &queue, start = state_.now()](Packet& packet) {
        packet_left(queue, std::max(packet.source_free(start), state_.now()));
      });
    }
    store_packet(access, transfer, 0, bytes, is_signal);
  }
  access.run(state_.now());
}

void Moves::packet_left(DmaQueue& queue, Picoseconds time) {
  PendingMove& pending = *queue.first;
  const bool last = pending.transfer->unsent == 0;
  const Copy copy = pending.info.copy;
  if (copy == Copy::last || (copy == Copy::linked && last)) {
    state_.hardware.interconnect().release(*std::exchange(queue.path, nullptr), time);
  }
  if (last) {
    pending.transfer = nullptr;
    queue.first = pending.next;
  }
  queue.free = time;
  if (queue.first == nullptr) return;
  state_.events.schedule(queue, std::max(time, queue.first->ready), queue.priority);
}

void Moves::store_packet(Transaction& access, const std::shared_ptr<Transfer>& transfer,
                         std::size_t target, std::uint32_t bytes, bool is_signal) {
  Transfer::Target& to = transfer->targets[target];
  const auto landed = [this, transfer, target](Picoseconds time) {
    Transfer::Target& written = transfer->targets[target];
    written.times.lands = std::max(written.times.lands, time);
    if (--written.unlanded == 0 && !transfer->signal_apart) {
      land_target(transfer, target, written.times.lands);
    }
  };
  state_.hardware.store_packet(access, is_signal ? to.flag : to.data, bytes,
                               transfer->dma.puts ? &to.back : nullptr, landed);
  access.then([this, transfer, target](Picoseconds time) { acknowledge(transfer, target, time); });
}

void Moves::land_target(const std::shared_ptr<Transfer>& transfer, std::size_t target,
                        Picoseconds time) {
  const Transfer::Target& to = transfer->targets[target];
  if (!to.flag) return schedule_landing(*to.move, time);
  const int core = transfer->actor->core();
  flag_orders_[static_cast<std::size_t>(core)].flags[to.serial] = {
      to.move, time, [=, this](Picoseconds lands) { acknowledge(transfer, target, lands); }};
  land_in_order(core);
}

void Moves::acknowledge(const std::shared_ptr<Transfer>& transfer, std::size_t target,
                        Picoseconds time) {
  Transfer::Target& to = transfer->targets[target];
  to.times.complete = std::max(to.times.complete, time);
  if (--to.unanswered == 0) {
    return_move(*transfer->actor, to.serial, transfer->info.started, to.times.complete);
  } else if (to.unanswered == 1 && transfer->signal_apart) {
    Transaction& signal = state_.hardware.interconnect().new_transaction();
    state_.hardware.write_line(
        signal, transfer->actor->core(), to.flag,
        [=, this](Picoseconds lands) { land_target(transfer, target, lands); });
    signal.run(to.times.complete);
  }
}

}  // namespace tilecast::emulator
