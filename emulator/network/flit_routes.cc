// Turns a route or a multicast's tree into a packet's hops, each with the channels that it may use.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "emulator/network/flit_network.hpp"

namespace tilecast::emulator {

using mpb::Direction;

FlitNetwork::FlitNetwork(const Description& chip, const mpb::Topology& topology, EventQueue& events)
    : topology_(topology),
      events_(events),
      network_(chip.network),
      routers_(chip.flit),
      width_(link_width(chip)),
      entry_(static_cast<int>(std::lround(network_.entry_cycles))),
      exit_(static_cast<int>(std::lround(network_.exit_cycles))),
      exits_need_credits_(routers_.buffer_flits < exit_ + network_.credit_cycles),
      links_(3 * topology.link_numbers()) {
  routers_.run_flits = std::min(routers_.run_flits, routers_.buffer_flits);
  const int longest = std::max({entry_, hop_latency(0) + 1, exit_ + network_.credit_cycles});
  wheel_.resize(
      std::bit_ceil(static_cast<std::size_t>(std::max(longest + routers_.run_flits, 63)) + 1));
  occupied_.resize(wheel_.size() / 64);
}

flit::Link& FlitNetwork::link_at(std::size_t number) {
  std::unique_ptr<Link>& link = links_[number];
  if (!link) {
    link = std::make_unique<Link>();
    link->pool = routers_.pool_flits != 0 ? routers_.pool_flits : INT32_MAX / 2;
    link->port = static_cast<unsigned>(number / topology_.routers());
  }
  return *link;
}

/// Without `tile_links`, a tile has a way in and out for each direction.
flit::Link& FlitNetwork::tile_link(Tile tile, Direction direction, bool exit) {
  if (network_.tile_links) {
    direction = topology_.network_of(direction) == 0 ? Direction::east : Direction::west;
  }
  return link_at((exit ? 2 : 1) * topology_.link_numbers() + topology_.link(tile, direction));
}

flit::ChannelSet& FlitNetwork::set_of(Link& link, PacketKind kind, int turns,
                                      bool past_dateline) const {
  const bool answer = kind == PacketKind::answer;
  const int unicast = 1 + 4 * turns + (past_dateline ? 2 : 0) + (answer ? 1 : 0);
  const auto index = static_cast<std::size_t>(kind == PacketKind::multicast ? 0 : unicast);
  if (link.sets.size() <= index) link.sets.resize(index + 1);
  std::unique_ptr<ChannelSet>& set = link.sets[index];
  if (!set) {
    const int count = answer ? routers_.answer_channels : routers_.request_channels;
    set = std::make_unique<ChannelSet>();
    set->link = &link;
    for (int which = 0; which < (index == 0 ? 1 : count); ++which) {
      const unsigned number =
          link.port << 24 | static_cast<unsigned>(index << 6) | static_cast<unsigned>(which);
      set->channels.push_back({.link = &link, .set = set.get(), .number = number});
    }
  }
  return *set;
}

/// Hops of 1.5 cycles take 2 and 1 in turn.
int FlitNetwork::hop_latency(int hops_before) const {
  const auto cycles = [this](int hops) {
    return static_cast<Cycle>((2 * hops * network_.hop_cycles + 1) / 2);
  };
  return static_cast<int>(cycles(hops_before + 1) - cycles(hops_before));
}

flit::Hop& FlitNetwork::begin(FlitPacket& packet, PacketKind kind, std::uint32_t bytes,
                              Picoseconds span, std::size_t hops) {
  if (!running_) now_ = (events_.now() + width_.period - 1) / width_.period;
  packet.kind = kind;
  packet.bytes = bytes;
  packet.flits = static_cast<int>(
      width_.time_for(bytes + static_cast<std::uint32_t>(network_.header)) / width_.period);
  packet.span = (span + width_.period / 2) / width_.period;
  packet.hops.clear();
  packet.hops.reserve(hops + 1);  // They point to each other.
  return packet.hops.emplace_back(Hop{.packet = &packet, .arrived = packet.flits});
}

flit::Hop& FlitNetwork::add_hop(Hop& parent, ChannelSet& set, int latency) {
  Hop& hop = parent.packet->hops.emplace_back(Hop{parent.packet, &parent, set.link, &set, latency});
  hop.sibling = std::exchange(parent.child, &hop);
  return hop;
}

void FlitNetwork::send(FlitPacket& packet, const mpb::Route& route, PacketKind kind,
                       std::uint32_t bytes, Picoseconds span) {
  Hop& source = begin(packet, kind, bytes, span, static_cast<std::size_t>(route.hops()) + 2);
  Link& entry = tile_link(route.front().from, route.front().direction, false);
  Hop* last = &add_hop(source, set_of(entry, kind, 0, false), entry_);
  const bool vertical_first = topology_.network_of(route.front().direction) == 1;
  int hops = 0;
  int turns = 0;
  for (const mpb::Segment& segment : route) {
    const Direction direction = segment.direction;
    if (hops > 0 && is_vertical(direction) == vertical_first) ++turns;
    const int along = is_vertical(direction) ? segment.from.y : segment.from.x;
    int to_edge = is_forward(direction) ? topology_.length(direction) - 1 - along : along;
    bool past_dateline = false;
    topology_.for_each_link(segment, [&](std::size_t link) {
      past_dateline |= to_edge-- == 0;
      last =
          &add_hop(*last, set_of(link_at(link), kind, turns, past_dateline), hop_latency(hops++));
    });
  }
  Link& exit = tile_link(topology_.end_of(route), route.back().direction, true);
  add_hop(*last, set_of(exit, kind, 0, false), exit_);

  if (kind != PacketKind::answer) packet.opened = nullptr;
  launch(source, entry.queues.at(kind == PacketKind::answer ? 2 : 0));
}

void FlitNetwork::send(FlitPacket& packet, const MulticastTree& tree, std::uint32_t bytes,
                       Picoseconds span) {
  constexpr PacketKind kind = PacketKind::multicast;
  Hop& source = begin(packet, kind, bytes, span, tree.nodes.size() + tree.receivers.size());
  packet.opened = nullptr;
  const MulticastTree::Node& root = tree.nodes.front();
  Link& entry = tile_link(root.tile, root.direction, false);
  Hop* const nodes = &add_hop(source, set_of(entry, kind, 0, false), entry_);
  for (const MulticastTree::Node& node : std::span(tree.nodes).subspan(1)) {
    add_hop(nodes[node.parent], set_of(link_at(node.link), kind, 0, false),
            hop_latency(node.depth - 1));
  }
  std::uint32_t number = 0;
  for (const MulticastTree::Receiver& receiver : tree.receivers) {
    const MulticastTree::Node& node = tree.nodes[receiver.node];
    Link& exit = tile_link(node.tile, node.direction, true);
    add_hop(nodes[receiver.node], set_of(exit, kind, 0, false), exit_).receiver = number++;
  }
  for (Hop& hop : std::span(packet.hops).subspan(1)) request_channel(hop);
  launch(source, entry.queues[1]);
}

}  // namespace tilecast::emulator
