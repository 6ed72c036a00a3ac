// The timing of moves on a chip with DMA. Each packet flows from its source, through the core's
// tile, to its targets, and the resources on its route work as a pipeline.
#include <cstdint>

#include "emulator/hardware/hardware.hpp"

namespace tilecast::emulator {

void Hardware::begin_dma(Processor processor, const MoveInfo& move, DmaTransfer& dma) const {
  const int core = processor.core;
  const bool gets = move.reads_address() && is_far(core, move.from_address);
  const bool puts = is_far(core, move.to_address);
  dma.done = 0;
  dma.arrives = 0;
  if (!gets && !puts) {
    dma.queue = dma_queues() - 1;
    dma.issue = issue(processor, move.then.flag ? move.then.flag : mpb::Address{core, 0}, true);
    dma.start_up = 0;
    return;
  }
  if (puts) dma.target = round_trip(core, move.to_address, move.hint);
  if (gets)
    dma.source = round_trip(core, move.from_address, puts ? mpb::Direction::any : move.hint);
  // The first link decides the DMA port. With two ports, east and south share one, as on a one-way
  // torus.
  const mpb::Direction link = (puts ? dma.target : dma.source).there.front().direction;
  dma.queue = index_of(link) % (dma_queues() - 1);
  const mpb::Address far = gets ? move.from_address : move.to_address;
  dma.issue = issue(processor, far, !gets);
  dma.start_up = lead_time(core, far, !gets);
}

void Hardware::pace(Packet& packet, const DmaCosts& costs, std::uint32_t bytes) const {
  if (costs.bytes_per_cycle == 0) return;
  packet.serialise(duration_of(bytes / costs.bytes_per_cycle, mpb_width_.period));
}

[[gnu::flatten]] Picoseconds Hardware::send_packet(Processor processor, const MoveInfo& move,
                                                   DmaTransfer& dma, Picoseconds start) {
  const int core = processor.core;
  const auto bytes =
      static_cast<std::uint32_t>(std::min(chip_.network.packet, move.bytes - dma.done));
  Packet packet = packet_at(start);
  if (move.reads_address() && is_far(core, move.from_address)) {
    // One request serves all packets of a get.
    if (dma.done == 0) {
      Packet request = packet;
      network_.transmit(request, dma.source.there, 0);
      dma.request_time = request.tail - start;
    }
    packet.delay(dma.request_time);
    serve(packet, move.from_address, bytes);
    pace(packet, chip_.dma.get, bytes);
    network_.transmit(packet, dma.source.back, bytes);
  } else if (move.reads_address()) {
    serve(packet, move.from_address, bytes);
  }

  if (bytes != 0) pass_private(packet, processor, move, dma.done, bytes);

  if (move.to_address) {
    const std::uint32_t sent = move.with_flag ? line_ : bytes;
    if (is_far(core, move.to_address)) {
      pace(packet, chip_.dma.put, sent);
      network_.transmit(packet, dma.target.there, sent);
    }
    serve(packet, move.to_address, sent);
  }
  dma.done += bytes;
  dma.arrives = std::max(dma.arrives, packet.tail);
  // Back pressure: the route buffers one packet, and a longer wait stalls the source.
  return start + std::max(packet.slowest, packet.queued);
}

WriteTimes Hardware::finish_dma(int core, const MoveInfo& move, const DmaTransfer& dma,
                                Picoseconds start) {
  const mpb::Address flag = move.then.flag;
  const bool follows_data =
      flag && flag.core == move.to_address.core && !is_off_chip(move.to_address);
  WriteTimes written = {dma.arrives, dma.arrives};
  if (follows_data && !move.with_flag) {
    Packet signal = packet_at(start);
    if (flag.core != core) network_.transmit(signal, dma.target.there, line_);
    serve(signal, flag, line_);
    written.complete = written.lands = std::max(written.lands, signal.tail);
  }
  if (is_far(core, move.to_address)) {
    Packet acknowledgement = packet_at(written.lands);
    network_.transmit(acknowledgement, dma.target.back, 0);
    written.complete = acknowledgement.tail;
  }
  if (flag && !follows_data) {
    written.complete = written.lands = write_line(core, flag, written.complete).lands;
  }
  return written;
}

}  // namespace tilecast::emulator
