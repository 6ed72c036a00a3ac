// Times a private access line by line through the caches. A core has one miss in flight at a time.
#include "emulator/memory/memories.hpp"

#include <cstdint>

namespace tilecast::emulator {

Memories::Memories(const Floorplan& floorplan, Network& network)
    : chip_(floorplan.description()), network_(network), width_(memory_width(chip_)) {
  const std::vector<Tile>& controllers = chip_.memory.controllers;
  banks_.resize(controllers.empty() ? floorplan.tiles().size() : controllers.size());
  if (is_scratchpad(chip_)) return;

  for (const Tile tile : floorplan.tiles()) {
    Hierarchy core = {AddressMap(chip_.line), {chip_.l1, chip_.line}, {chip_.l2, chip_.line}};
    core.bank = hierarchies_.size();
    for (std::size_t index = 0; index < controllers.size(); ++index) {
      const RoundTrip trip = network.topology().round_trip(tile, controllers[index]);
      if (index != 0 && trip.there.hops() >= core.trip.there.hops()) continue;
      core.bank = index;
      core.trip = trip;
    }
    hierarchies_.push_back(std::move(core));
  }
}

template <class Timed>
void Memories::access_lines(Timed& packet, Hierarchy& core, Picoseconds cycle,
                            const PrivateAccess& access) {
  packet.apply([](Packet& timed) { timed.stop_since = timed.tail; });
  for (std::uint64_t done = 0; done < access.bytes; done += chip_.line) {
    packet.await_tail();
    access_line(packet, core, cycle,
                core.addresses.line_of(access.address + done, access.buffer_end), access.write);
  }
  packet.await_tail();
  packet.apply([](Packet& timed) {
    timed.slowest = std::max(timed.slowest, timed.tail - timed.stop_since);
  });
}

template <class Timed>
void Memories::access_line(Timed& packet, Hierarchy& core, Picoseconds cycle, std::uint64_t line,
                           bool write) {
  if (!core.l1.exists() && !core.l2.exists()) return access_bank(packet, core, cycle, write);

  // L2 holds all that L1 does, and the outer level decides what is written back.
  const Cache::Outcome inner = core.l1.exists() ? core.l1.touch(line, write) : Cache::Outcome{};
  const Cache::Outcome outer = core.l2.exists() ? core.l2.touch(line, write) : inner;
  if (outer.evicted_dirty) access_bank(packet, core, cycle, true);
  if (inner.hit) return packet.delay(chip_.l1.cycles * cycle);
  if (outer.hit) return packet.delay(chip_.l2.cycles * cycle);
  // For a write too: the copy reads a line first, so that its stores hit the cache.
  access_bank(packet, core, cycle, false);
}

template <class Timed>
void Memories::access_bank(Timed& packet, Hierarchy& core, Picoseconds cycle, bool write) {
  const MemoryDescription& memory = chip_.memory;
  const auto line = static_cast<std::uint32_t>(chip_.line);
  const bool off_tile = !memory.controllers.empty();
  packet.delay((write ? memory.write_core_cycles : memory.read_core_cycles) * cycle);
  if (off_tile) transmit(network_, packet, core.trip.there, write ? line : 0, PacketKind::request);
  packet.await_tail();
  packet.pass(banks_[core.bank], width_.time_for(line), line);
  packet.delay(memory.latency_cycles * width_.period);
  packet.await_tail();
  if (off_tile) transmit(network_, packet, core.trip.back, write ? 0 : line, PacketKind::answer);
  packet.await_tail();
}

template void Memories::access_lines(Packet&, Hierarchy&, Picoseconds, const PrivateAccess&);
template void Memories::access_lines(Transaction&, Hierarchy&, Picoseconds, const PrivateAccess&);

void Memories::forget_caches(int core) {
  if (hierarchies_.empty()) return;
  Hierarchy& hierarchy = hierarchies_[static_cast<std::size_t>(core)];
  hierarchy.addresses.forget();
  hierarchy.l1.clear();
  hierarchy.l2.clear();
}

}  // namespace tilecast::emulator
