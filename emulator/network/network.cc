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
      links_(topology.link_numbers()),
      tile_links_(chip.network.tile_links ? 2 * topology.routers() : 0) {}

void Network::arrive(Packet& packet, Picoseconds head, int hops, Picoseconds duration) const {
  packet.delay(entry_ + hops * hop_ + exit_);
  packet.queued += head + exit_ - packet.head;
  packet.head = head + exit_;
  packet.serialise(duration);
}

[[gnu::flatten]] void Network::transmit_payload(Packet& packet, const mpb::Route& route,
                                                std::uint32_t bytes) {
  const Picoseconds duration = width_.time_for(bytes + header_);
  const bool limited = !tile_links_.empty() && packet.contends;
  const auto [source, direction, hops] = route.front();
  Picoseconds head = packet.head;
  if (limited) head = links_of(source, direction).entry.reserve(packet.now, head, duration);
  head += entry_;
  for (const mpb::Segment& segment : route) {
    topology_.for_each_link(segment, [&](std::size_t link) {
      head = packet.admit(links_[link], head, duration, bytes) + hop_;
    });
  }
  if (limited) {
    head = links_of(topology_.end_of(route), direction).exit.reserve(packet.now, head, duration);
  }
  arrive(packet, head, route.hops(), duration);
}

[[gnu::flatten]] void Network::transmit_header(Packet& packet, const mpb::Route& route) {
  const Picoseconds duration = width_.time_for(header_);
  for (const mpb::Segment& segment : route) {
    topology_.for_each_link(segment, [&](std::size_t link) {
      links_[link].interleave(duration);
      links_[link].count(0, duration, 0);
    });
  }
  Picoseconds head = packet.head + entry_ + route.hops() * hop_;
  if (!tile_links_.empty() && packet.contends) {
    const auto [source, direction, hops] = route.front();
    TileLinks& target = links_of(topology_.end_of(route), direction);
    links_of(source, direction).entry.interleave(duration);
    target.exit.interleave(duration);
    head = target.exit_of_headers.reserve(packet.now, head, duration);
  }
  arrive(packet, head, route.hops(), duration);
}

std::vector<Packet> Network::transmit(const Packet& packet, const MulticastTree& tree,
                                      std::uint32_t bytes) {
  const Picoseconds duration = width_.time_for(bytes + header_);
  const bool limited = !tile_links_.empty() && packet.contends;
  const MulticastTree::Node& root = tree.nodes.front();
  std::vector<Picoseconds> heads = {packet.head};
  if (limited) {
    heads[0] = links_of(root.tile, root.direction).entry.reserve(packet.now, heads[0], duration);
  }
  heads[0] += entry_;
  for (const MulticastTree::Node& node : std::span(tree.nodes).subspan(1)) {
    heads.push_back(packet.admit(links_[node.link], heads[node.parent], duration, bytes) + hop_);
  }
  std::vector<Packet> copies;
  for (const MulticastTree::Receiver& receiver : tree.receivers) {
    const MulticastTree::Node& node = tree.nodes[receiver.node];
    Picoseconds head = heads[receiver.node];
    if (limited)
      head = links_of(node.tile, root.direction).exit.reserve(packet.now, head, duration);
    arrive(copies.emplace_back(packet), head, node.depth, duration);
  }
  return copies;
}

Picoseconds Network::unloaded(const mpb::Route& route, std::uint32_t bytes) const {
  return entry_ + route.hops() * hop_ + exit_ + width_.time_for(bytes + header_);
}

}  // namespace tilecast::emulator
