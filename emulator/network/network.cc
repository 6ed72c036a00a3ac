// Routing, and a packet's passage along a route.
#include "emulator/network/network.hpp"

namespace tilecast::emulator {
namespace {

using mpb::Direction;

constexpr Direction opposite(Direction direction) {
  return direction == Direction::any ? direction
                                     : static_cast<Direction>((index_of(direction) ^ 1U) + 1);
}

constexpr bool is_forward(Direction direction) {
  return direction == Direction::east || direction == Direction::south;
}

constexpr bool is_vertical(Direction direction) {
  return direction == Direction::south || direction == Direction::north;
}

/// The hops to a router `distance` ahead, going forward round a ring.
constexpr int round_ring(int distance, int size) {
  return distance < 0 ? distance + size : distance;
}

constexpr Route joined(Tile from, Leg first, Leg second) {
  return first.hops == 0 ? Route{from, second, first} : Route{from, first, second};
}

}  // namespace

Network::Network(const Description& chip)
    : topology_(chip.topology),
      grid_(chip.grid),
      takes_wishes_(chip.dma.ports > 1),
      width_(link_width(chip)),
      header_(static_cast<std::uint32_t>(chip.network.header)),
      entry_(duration_of(chip.network.entry_cycles, width_.period)),
      hop_(duration_of(chip.network.hop_cycles, width_.period)),
      exit_(duration_of(chip.network.exit_cycles, width_.period)),
      links_(4 * static_cast<std::size_t>(grid_.columns) * static_cast<std::size_t>(grid_.rows)) {}

Leg Network::leg(int distance, int size, Direction forward, Direction wish) const {
  const Direction backward = opposite(forward);
  if (topology_ == mpb::Topology::Kind::mesh) {
    return distance >= 0 ? Leg{forward, distance} : Leg{backward, -distance};
  }
  const int ahead = round_ring(distance, size);
  const bool go_forward = wish == forward || (wish != backward && 2 * ahead <= size);
  return go_forward ? Leg{forward, ahead} : Leg{backward, round_ring(-distance, size)};
}

Route Network::one_way_route(Tile from, Tile to, bool forward) const {
  if (forward) {
    return joined(from, {Direction::east, round_ring(to.x - from.x, grid_.columns)},
                  {Direction::south, round_ring(to.y - from.y, grid_.rows)});
  }
  return joined(from, {Direction::north, round_ring(from.y - to.y, grid_.rows)},
                {Direction::west, round_ring(from.x - to.x, grid_.columns)});
}

Route Network::route(Tile from, Tile to, Direction wish) const {
  if (!takes_wishes_) wish = Direction::any;
  if (topology_ == mpb::Topology::Kind::one_way_torus) {
    if (wish != Direction::any) return one_way_route(from, to, is_forward(wish));
    const Route forward = one_way_route(from, to, true);
    const Route backward = one_way_route(from, to, false);
    return forward.hops() <= backward.hops() ? forward : backward;
  }
  const Leg across = leg(to.x - from.x, grid_.columns, Direction::east, wish);
  const Leg down = leg(to.y - from.y, grid_.rows, Direction::south, wish);
  return wish == down.direction ? joined(from, down, across) : joined(from, across, down);
}

[[gnu::flatten]] RoundTrip Network::round_trip(Tile from, Tile to, Direction wish) const {
  const Route there = route(from, to, wish);
  if (topology_ != mpb::Topology::Kind::one_way_torus)
    return {there, route(to, from, opposite(wish))};
  // An answer stays on the network of its request.
  return {there, one_way_route(to, from, is_forward(there.first.direction))};
}

Tile Network::neighbour(Tile tile, Direction direction) const {
  int& position = is_vertical(direction) ? tile.y : tile.x;
  const int size = is_vertical(direction) ? grid_.rows : grid_.columns;
  if (is_forward(direction)) {
    position = position + 1 == size ? 0 : position + 1;
  } else {
    position = (position == 0 ? size : position) - 1;
  }
  return tile;
}

[[gnu::flatten]] void Network::carry(Packet& packet, const Route& route, std::uint32_t bytes) {
  const Picoseconds duration = width_.time_for(bytes + header_);
  Picoseconds head = packet.head + entry_;
  // Goes along one row or column, and returns where that ends.
  const auto follow = [&](Leg leg, int position, int size, int line_start, int stride) {
    Resource* const links = &links_[index_of(leg.direction) * routers()] + line_start;
    const int step = is_forward(leg.direction) ? 1 : size - 1;
    for (int hop = 0; hop < leg.hops; ++hop) {
      head = packet.admit(links[position * stride], head, duration, bytes) + hop_;
      position += position + step < size ? step : step - size;
    }
    return position;
  };
  Tile at = route.from;
  for (const Leg& leg : {route.first, route.second}) {
    if (leg.hops == 0) break;
    if (is_vertical(leg.direction)) {
      at.y = follow(leg, at.y, grid_.rows, at.x, grid_.columns);
    } else {
      at.x = follow(leg, at.x, grid_.columns, at.y * grid_.columns, 1);
    }
  }
  packet.delay(entry_ + route.hops() * hop_ + exit_);
  packet.queued += head + exit_ - packet.head;
  packet.head = head + exit_;
  packet.stretch(duration);
}

Picoseconds Network::unloaded(const Route& route, std::uint32_t bytes) const {
  return entry_ + route.hops() * hop_ + exit_ + width_.time_for(bytes + header_);
}

std::vector<LinkUsage> Network::usage() const {
  std::vector<LinkUsage> used;
  for (Tile at; at.y < grid_.rows; ++at.y) {
    for (at.x = 0; at.x < grid_.columns; ++at.x) {
      for (const Direction direction :
           {Direction::east, Direction::west, Direction::south, Direction::north}) {
        const Usage& usage = links_[index_of(direction) * routers() + router(at)].usage();
        if (usage.packets != 0) used.push_back({at, neighbour(at, direction), direction, usage});
      }
    }
  }
  return used;
}

}  // namespace tilecast::emulator
