// The timing of single lines, and of moves that a core copies itself. dma.cc times DMA.
#include "emulator/hardware/hardware.hpp"

#include <cmath>
#include <cstdint>

namespace tilecast::emulator {

Hardware::Hardware(const Floorplan& floorplan, EventQueue& events, bool contention)
    : floorplan_(floorplan),
      chip_(floorplan.description()),
      now_(events.now()),
      contention_(contention),
      line_(static_cast<std::uint32_t>(chip_.line)),
      mpb_width_(mpb_width(chip_)),
      interconnect_(chip_, floorplan.chip().topology, events, contention),
      network_(interconnect_.packets()),
      memories_(floorplan, network_),
      ports_(network_.topology().routers()),
      combiners_(2 * floorplan.tiles().size()),
      last_peers_(combiners_.size(), -1),
      cycles_(floorplan.tiles().size(), period_of(chip_.core.clock_mhz)),
      replies_(chip_.dma.reply_bytes_per_cycle == 0 ? 0 : cycles_.size() * dma_queues()) {}

void Hardware::set_clock_divider(int core, int divider) {
  if (chip_.core.clock_divider == 0) return;
  const Picoseconds cycle = period_of(chip_.core.clock_mhz * chip_.core.clock_divider / divider);
  for (std::size_t other = 0; other < cycles_.size(); ++other) {
    if (floorplan_.tiles()[other] == floorplan_.tile(core))
      cycles_[other] = std::max<Picoseconds>(cycle, 1);
  }
}

template <class Timed>
void Hardware::time_read(Timed& packet, int core, mpb::Address line) {
  packet.delay(lead_time(core, line, false));
  if (!crosses_network(core, line)) return serve(packet, line, line_);
  const RoundTrip trip = round_trip(core, line);
  transmit(network_, packet, trip.there, 0, PacketKind::request);
  packet.await_tail();
  serve(packet, line, line_);
  transmit(network_, packet, trip.back, line_, PacketKind::answer);
}

template <class Timed, class Landed>
void Hardware::time_write(Timed& packet, int core, mpb::Address line, Landed landed) {
  packet.delay(lead_time(core, line, true));
  const auto land = [&] {
    serve(packet, line, line_);
    packet.apply([landed = std::move(landed)](Packet& timed) { landed(timed.tail); });
  };
  if (!crosses_network(core, line)) return land();
  const RoundTrip trip = round_trip(core, line);
  transmit(network_, packet, trip.there, line_,
           has_dma() ? PacketKind::posted : PacketKind::request);
  land();
  if (has_dma()) return;
  packet.await_tail();
  transmit(network_, packet, trip.back, 0, PacketKind::answer);
}

[[gnu::flatten]] Picoseconds Hardware::read_line(int core, mpb::Address line, Picoseconds start) {
  Packet packet = packet_at(start);
  time_read(packet, core, line);
  return packet.tail;
}

[[gnu::flatten]] WriteTimes Hardware::write_line(int core, mpb::Address line, Picoseconds start) {
  Packet packet = packet_at(start);
  Picoseconds lands = 0;
  time_write(packet, core, line, [&lands](Picoseconds time) { lands = time; });
  return {lands, is_posted(core, line) ? start : packet.tail};
}

void Hardware::read_line(Transaction& access, int core, mpb::Address line) {
  time_read(access, core, line);
  access.await_tail();
}

void Hardware::write_line(Transaction& access, int core, mpb::Address line, TimeCallback landed) {
  time_write(access, core, line, std::move(landed));
  access.await_tail();
}

void Hardware::send_atomic(Transaction& access, int core, mpb::Address word) {
  access.delay(lead_time(core, word, false));
  if (crosses_network(core, word)) access.send(round_trip(core, word).there, 0, PacketKind::posted);
  access.await_tail();
  serve(access, word, line_);
}

void Hardware::return_atomic(Transaction& access, int core, mpb::Address word) {
  if (crosses_network(core, word)) access.send(round_trip(core, word).back, 0, PacketKind::answer);
}

Picoseconds Hardware::poll_time(int core, mpb::Address line) const {
  const Picoseconds lead = lead_time(core, line, false);
  if (!crosses_network(core, line)) return lead + mpb_width_.time_for(line_);
  const RoundTrip trip = round_trip(core, line);
  return lead + network_.unloaded(trip.there, 0) + network_.unloaded(trip.back, line_);
}

void Hardware::add_pollers(int count, int core, mpb::Address line, Picoseconds period) {
  if (floorplan_.tile(core) == floorplan_.tile(line.core)) return;
  port_of(line.core).add_pollers(count, mpb_width_.time_for(line_), period);
}

std::uint64_t Hardware::lines_of(const MoveInfo& move) const {
  if (move.bytes == 0) return 0;
  const std::uint64_t skew =
      std::max(move.from_address.offset % line_, move.to_address.offset % line_);
  return (skew + move.bytes + line_ - 1) / line_;
}

template <class Timed, class Landed>
void Hardware::time_copy(Timed& packet, Processor processor, const MoveInfo& move,
                         std::uint64_t line, Landed landed) {
  // A side that starts within a line may have one line more than the others.
  const std::uint64_t offset = line * line_;
  const auto reaches = [&](mpb::Address side) {
    return offset < (side.offset & (line_ - 1)) + move.bytes;
  };
  if (move.reads_address() && reaches(move.from_address)) {
    time_read(packet, processor.core, move.from_address);
    packet.await_tail();
  }
  if (offset < move.bytes) {
    pass_private(packet, processor, move, offset,
                 static_cast<std::uint32_t>(std::min<std::uint64_t>(line_, move.bytes - offset)));
    packet.await_tail();
  }
  if (move.to_address && reaches(move.to_address)) {
    return time_write(packet, processor.core, move.to_address, std::move(landed));
  }
  packet.apply([landed = std::move(landed)](Packet& timed) { landed(timed.tail); });
}

[[gnu::flatten]] WriteTimes Hardware::copy_line(Processor processor, const MoveInfo& move,
                                                std::uint64_t line, Picoseconds start) {
  Packet packet = packet_at(start);
  Picoseconds lands = 0;
  time_copy(packet, processor, move, line, [&lands](Picoseconds time) { lands = time; });
  return {lands, packet.tail};
}

void Hardware::copy_line(Transaction& access, Processor processor, const MoveInfo& move,
                         std::uint64_t line, TimeCallback landed) {
  time_copy(access, processor, move, line, std::move(landed));
  access.await_tail();
}

template <class Timed>
[[gnu::flatten]] void Hardware::pass_private(Timed& packet, Processor processor,
                                             const MoveInfo& move, std::uint64_t offset,
                                             std::uint32_t bytes) {
  const auto access = [&](std::uint64_t buffer, bool write) {
    memories_.access(packet, processor.core, cycle(processor.core),
                     {buffer + offset, bytes, buffer + move.bytes, write});
  };
  if (move.from_private != 0 && move.registers != mpb::Registers::source) {
    access(move.from_private, false);
  }
  if (move.folds()) {
    access(move.operand, false);
    packet.pass(combiners_[index_of(processor)], combine_time(processor, move, bytes), bytes);
  }
  if (move.to_private != 0 && move.registers != mpb::Registers::target) {
    access(move.to_private, true);
  }
}

template void Hardware::pass_private(Packet&, Processor, const MoveInfo&, std::uint64_t,
                                     std::uint32_t);
template void Hardware::pass_private(Transaction&, Processor, const MoveInfo&, std::uint64_t,
                                     std::uint32_t);

Picoseconds Hardware::combine_time(Processor processor, const MoveInfo& move,
                                   std::uint32_t bytes) const {
  const auto cycles = static_cast<Picoseconds>(
      std::ceil(combine_cycles(chip_.combine, bytes, move.element_bytes, move.floating)));
  const int factor = move.floating ? chip_.offload.float_factor : chip_.offload.integer_factor;
  return cycles * cycle(processor.core) * (processor.offload ? factor : 1);
}

std::vector<TileUsage> Hardware::mpb_usage() const {
  std::vector<TileUsage> used;
  for (Tile at; at.y < chip_.grid.rows; ++at.y) {
    for (at.x = 0; at.x < chip_.grid.columns; ++at.x) {
      const Usage& usage = ports_[network_.topology().router(at)].usage();
      if (usage.packets != 0) used.push_back({at, usage});
    }
  }
  return used;
}

std::vector<TileUsage> Hardware::controller_usage() const {
  std::vector<TileUsage> used;
  for (const Tile tile : chip_.memory.controllers) {
    used.push_back({tile, memories_.controller_usage(used.size())});
  }
  return used;
}

}  // namespace tilecast::emulator
