#include "emulator/network/network.hpp"

#include <cstdint>

namespace tilecast::emulator {

Network::Network(const Description& chip, const mpb::Topology& topology)
    : topology_(topology),
      width_(link_width(chip)),
      header_(static_cast<std::uint32_t>(chip.network.header)),
      entry_(duration_of(chip.network.entry_cycles, width_.period)),
      hop_(duration_of(chip.network.hop_cycles, width_.period)),
      exit_(duration_of(chip.network.exit_cycles, width_.period)),
      links_(topology.link_numbers()) {}

[[gnu::flatten]] void Network::transmit(Packet& packet, const mpb::Route& route,
                                        std::uint32_t bytes) {
  const Picoseconds duration = width_.time_for(bytes + header_);
  Picoseconds head = packet.head + entry_;
  for (const mpb::Segment& segment : route) {
    topology_.for_each_link(segment, [&](std::size_t link) {
      head = packet.admit(links_[link], head, duration, bytes) + hop_;
    });
  }
  packet.delay(entry_ + route.hops() * hop_ + exit_);
  packet.queued += head + exit_ - packet.head;
  packet.head = head + exit_;
  packet.serialise(duration);
}

Picoseconds Network::unloaded(const mpb::Route& route, std::uint32_t bytes) const {
  return entry_ + route.hops() * hop_ + exit_ + width_.time_for(bytes + header_);
}

std::vector<LinkUsage> Network::usage() const {
  std::vector<LinkUsage> used;
  for (Tile at; at.y < topology_.rows; ++at.y) {
    for (at.x = 0; at.x < topology_.columns; ++at.x) {
      for (const mpb::Direction direction : mpb::directions) {
        const Usage& usage = links_[topology_.link(at, direction)].usage();
        if (usage.packets == 0) continue;
        used.push_back({at, topology_.neighbour(at, direction), direction, usage});
      }
    }
  }
  return used;
}

}  // namespace tilecast::emulator
