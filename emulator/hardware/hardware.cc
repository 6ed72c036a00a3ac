// The timing of single lines, and of moves that a core copies itself. dma.cc times DMA.
#include "emulator/hardware/hardware.hpp"

#include <cmath>
#include <cstdint>

namespace tilecast::emulator {

Hardware::Hardware(const Floorplan& floorplan, const Picoseconds& now, bool contention)
    : floorplan_(floorplan),
      chip_(floorplan.description()),
      now_(now),
      contention_(contention),
      line_(static_cast<std::uint32_t>(chip_.line)),
      mpb_width_(mpb_width(chip_)),
      network_(chip_, floorplan.chip().topology),
      memories_(floorplan, network_),
      ports_(network_.topology().routers()),
      combiners_(2 * floorplan.tiles().size()),
      cycles_(floorplan.tiles().size(), period_of(chip_.core.clock_mhz)) {}

void Hardware::set_clock_divider(int core, int divider) {
  if (chip_.core.clock_divider == 0) return;
  const Picoseconds cycle = period_of(chip_.core.clock_mhz * chip_.core.clock_divider / divider);
  for (std::size_t other = 0; other < cycles_.size(); ++other) {
    if (floorplan_.tiles()[other] == floorplan_.tile(core))
      cycles_[other] = std::max<Picoseconds>(cycle, 1);
  }
}

[[gnu::flatten]] Picoseconds Hardware::read_line(int core, mpb::Address line, Picoseconds start) {
  Packet packet = packet_at(start + lead_time(core, line, false));
  if (!crosses_network(core, line)) {
    serve(packet, line, line_);
    return packet.tail;
  }
  const RoundTrip trip = round_trip(core, line);
  network_.transmit(packet, trip.there, 0);
  packet.await_tail();
  serve(packet, line, line_);
  network_.transmit(packet, trip.back, line_);
  return packet.tail;
}

[[gnu::flatten]] WriteTimes Hardware::write_line(int core, mpb::Address line, Picoseconds start) {
  Packet packet = packet_at(start + lead_time(core, line, true));
  if (!crosses_network(core, line)) {
    serve(packet, line, line_);
    return {packet.tail, packet.tail};
  }
  const RoundTrip trip = round_trip(core, line);
  network_.transmit(packet, trip.there, line_);
  serve(packet, line, line_);
  const Picoseconds lands = packet.tail;
  // With DMA the write is posted: nothing comes back, and the core does not wait.
  if (has_dma()) return {lands, start};
  packet.await_tail();
  network_.transmit(packet, trip.back, 0);
  return {lands, packet.tail};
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

WriteTimes Hardware::copy_line(Processor processor, const MoveInfo& move, std::uint64_t line,
                               Picoseconds start) {
  // A side that starts within a line may have one line more than the others.
  const std::uint64_t offset = line * line_;
  const auto reaches = [&](mpb::Address side) {
    return offset < (side.offset & (line_ - 1)) + move.bytes;
  };
  if (move.reads_address() && reaches(move.from_address)) {
    start = read_line(processor.core, move.from_address, start);
  }
  if (offset < move.bytes) {
    Packet packet = packet_at(start);
    pass_private(packet, processor, move, offset,
                 static_cast<std::uint32_t>(std::min<std::uint64_t>(line_, move.bytes - offset)));
    start = packet.tail;
  }
  if (!move.to_address || !reaches(move.to_address)) return {start, start};
  return write_line(processor.core, move.to_address, start);
}

[[gnu::flatten]] void Hardware::pass_private(Packet& packet, Processor processor,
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
    const auto unit = 2 * static_cast<std::size_t>(processor.core) + (processor.offload ? 1 : 0);
    packet.pass(combiners_[unit], combine_time(processor, move, bytes), bytes);
  }
  if (move.to_private != 0 && move.registers != mpb::Registers::target) {
    access(move.to_private, true);
  }
}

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
