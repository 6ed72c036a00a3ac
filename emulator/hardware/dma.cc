// The timing of moves on a chip with DMA. Each packet flows from its source, through the core's
// tile, to its targets, and the resources on its route work as a pipeline.
#include <cstdint>

#include "emulator/hardware/hardware.hpp"

namespace tilecast::emulator {

void Hardware::begin_dma(Processor processor, const MoveInfo& move, DmaTransfer& dma) {
  const int core = processor.core;
  dma.gets = move.reads_address() && is_far(core, move.from_address);
  dma.puts = is_far(core, move.to_address) || move.copy != Copy::only;
  dma.done = 0;
  dma.arrives = 0;
  if (!dma.gets && !dma.puts && move.hint != mpb::Direction::any && chip_.network.tile_links) {
    // A transfer that names its link goes through the router, even to its own tile.
    dma.puts = static_cast<bool>(move.to_address);
    dma.gets = !dma.puts && move.reads_address();
  }
  if (!dma.gets && !dma.puts) {
    dma.queue = dma_queues() - 1;
    const mpb::Address flag = move.then.flag ? move.then.flag : mpb::Address{core, 0};
    dma.issue = issue(processor, flag, true) + turn_to(processor, flag, true);
    dma.start_up = 0;
    return;
  }
  if (dma.puts) dma.target = round_trip(core, move.to_address, move.hint);
  if (dma.gets) {
    dma.source = round_trip(core, move.from_address, dma.puts ? mpb::Direction::any : move.hint);
  }
  dma.queue = dma_queue_of((dma.puts ? dma.target : dma.source).there.front().direction);
  const DmaCosts& costs = dma.gets ? chip_.dma.get : chip_.dma.put;
  dma.issue =
      issue_time(processor, costs.issue_cycles + (move.with_flag ? 0 : chip_.dma.setup_cycles));
  // A multicast is addressed to a rectangle, and not to any peer.
  if (move.copy == Copy::only) {
    dma.issue += turn_to(processor, dma.gets ? move.from_address : move.to_address, !dma.gets);
  }
  dma.start_up = mpb_width_.period * costs.start_cycles;
}

/// A peer that is slower than the link falls behind, and the transfer ends later. Meanwhile the
/// link is free for the replies of the next peer.
void Hardware::pace_replies(Packet& packet, int core, const MoveInfo& move, const DmaTransfer& dma,
                            std::uint32_t bytes) {
  ReplyStream& stream = replies_[static_cast<std::size_t>(core) * dma_queues() + dma.queue];
  if (std::exchange(stream.peer, move.from_address.core) != move.from_address.core)
    stream.until = 0;
  stream.until =
      std::max(stream.until, packet.head) + time_at(chip_.dma.reply_bytes_per_cycle, bytes);
  packet.tail = std::max(packet.tail, stream.until);
}

[[gnu::flatten]] Picoseconds Hardware::send_packet(Processor processor, const MoveInfo& move,
                                                   DmaTransfer& dma, Picoseconds start) {
  const auto bytes =
      static_cast<std::uint32_t>(std::min(chip_.network.packet, move.bytes - dma.done));
  Packet packet = packet_at(start);
  if (dma.gets) {
    // One request serves all packets of a get.
    if (dma.done == 0) {
      Packet request = packet;
      network_.transmit(request, dma.source.there, 0);
      dma.request_time = request.tail - start;
    }
    packet.delay(dma.request_time);
    serve(packet, move.from_address, bytes);
    packet.serialise(time_at(chip_.dma.get.bytes_per_cycle, bytes));
    if (!replies_.empty()) pace_replies(packet, processor.core, move, dma, bytes);
    network_.transmit(packet, dma.source.back, bytes);
  } else if (move.reads_address()) {
    serve(packet, move.from_address, bytes);
  }

  if (bytes != 0) pass_private(packet, processor, move, dma.done, bytes);

  if (move.to_address) {
    const std::uint32_t sent = move.with_flag ? line_ : bytes;
    if (dma.puts) {
      packet.serialise(time_at(chip_.dma.put.bytes_per_cycle, sent));
      network_.transmit(packet, dma.target.there, sent);
    }
    serve(packet, move.to_address, sent);
  }
  dma.done += bytes;
  dma.arrives = std::max(dma.arrives, packet.tail);
  return packet.source_free(start);
}

WriteTimes Hardware::finish_dma(int core, const MoveInfo& move, const DmaTransfer& dma,
                                Picoseconds start) {
  const mpb::Address flag = move.then.flag;
  const bool follows_data = signal_follows(move);
  WriteTimes written = {dma.arrives, dma.arrives};
  if (follows_data && !move.with_flag) {
    Packet signal = packet_at(start);
    if (dma.puts) network_.transmit(signal, dma.target.there, line_);
    serve(signal, flag, line_);
    written.complete = written.lands = std::max(written.lands, signal.tail);
  }
  if (dma.puts) {
    const std::uint64_t longest = std::min(move.bytes, chip_.network.packet);
    Packet acknowledgement =
        packet_at(written.lands + time_at(chip_.dma.ack_bytes_per_cycle, longest));
    network_.transmit(acknowledgement, dma.target.back, 0);
    written.complete = acknowledgement.tail;
  }
  if (flag && !follows_data) {
    written.complete = written.lands = write_line(core, flag, written.complete).lands;
  }
  return written;
}

std::uint32_t Hardware::fetch_packet(Transaction& access, Processor processor, const MoveInfo& move,
                                     DmaTransfer& dma, const TimeCallback& requested) {
  const auto bytes =
      static_cast<std::uint32_t>(std::min(chip_.network.packet, move.bytes - dma.done));
  if (dma.gets) {
    const Picoseconds paced = time_at(chip_.dma.get.bytes_per_cycle, bytes);
    const Picoseconds earliest = now_ + paced;
    access.send(dma.source.there, 0, PacketKind::request,
                [requested, earliest](Picoseconds time) { requested(std::max(time, earliest)); });
    access.await_tail();
    serve(access, move.from_address, bytes);
    access.serialise(std::max(paced, time_at(chip_.dma.reply_bytes_per_cycle, bytes)));
    access.send(dma.source.back, bytes, PacketKind::answer);
  } else if (move.reads_address()) {
    serve(access, move.from_address, bytes);
  }
  if (bytes != 0) pass_private(access, processor, move, dma.done, bytes);
  dma.done += bytes;
  const std::uint32_t sent = move.with_flag ? line_ : bytes;
  if (dma.puts) access.serialise(time_at(chip_.dma.put.bytes_per_cycle, sent));
  return sent;
}

void Hardware::store_packet(Transaction& access, mpb::Address target, std::uint32_t bytes,
                            const mpb::Route* back, TimeCallback landed) {
  if (target) serve(access, target, bytes);
  access.then(std::move(landed));
  if (back == nullptr) return;
  access.await_tail();
  access.delay(time_at(chip_.dma.ack_bytes_per_cycle, bytes));
  access.send(*back, 0, PacketKind::answer);
}

}  // namespace tilecast::emulator
