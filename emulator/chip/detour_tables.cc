#include "emulator/chip/detour_tables.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>

#include "emulator/chip/floorplan.hpp"

namespace tilecast::emulator {
namespace {

using mpb::Direction;
using mpb::Segment;
using mpb::Topology;

// The tables grow with the square of the routers.
constexpr std::size_t max_routers = 4096;
constexpr std::size_t max_segments = std::size_t{1} << 23;

std::string name_of(Tile tile) { return std::to_string(tile.x) + ',' + std::to_string(tile.y); }

bool has_link(const Topology& topology, Tile from, Direction direction) {
  const Tile to = topology.neighbour(from, direction);
  return to != from &&
         (topology.wraps() || (to.x + to.y > from.x + from.y) == is_forward(direction));
}

bool is_endpoint(const Description& chip, Tile tile) {
  return has_cores(chip, tile) || std::ranges::count(chip.memory.controllers, tile) != 0;
}

constexpr int any_network = -1;

bool is_in(const Topology& topology, int network, Direction direction) {
  return network == any_network || topology.network_of(direction) == network;
}

/// A breadth-first search from one router, over the live links of a network.
class ShortestRoutes {
 public:
  ShortestRoutes(const Topology& topology, std::span<const Segment> dead, int network, Tile source)
      : topology_(topology), reached_(topology.routers()) {
    std::vector<bool> is_dead(topology.link_numbers());
    for (const Segment& link : dead) is_dead[topology.link(link.from, link.direction)] = true;
    reached_[topology.router(source)] = {.hops = 0, .turns = {}};
    std::vector<Tile> queue = {source};
    for (std::size_t index = 0; index < queue.size(); ++index) {
      const Tile from = queue[index];
      const Reached& here = reached_[topology.router(from)];
      for (const Direction direction : mpb::directions) {
        if (!is_in(topology, network, direction) || !has_link(topology, from, direction) ||
            is_dead[topology.link(from, direction)]) {
          continue;
        }
        const Tile to = topology.neighbour(from, direction);
        Reached& there = reached_[topology.router(to)];
        if (there.hops == never) queue.push_back(to);
        if (there.hops <= here.hops) continue;
        there.hops = here.hops + 1;
        there.turns[index_of(direction)] =
            std::min(here.turns[index_of(direction)], std::ranges::min(here.turns) + 1);
      }
    }
  }

  [[nodiscard]] bool reaches(Tile tile) const {
    return reached_[topology_.router(tile)].hops != never;
  }

  /// Empty if there is none.
  [[nodiscard]] std::vector<Segment> route_to(Tile at) const {
    std::vector<Segment> route;
    if (!reaches(at)) return route;
    for (int left = reached_[topology_.router(at)].hops; left > 0; --left) {
      const auto& turns = reached_[topology_.router(at)].turns;
      const auto fewest = std::ranges::min_element(turns);
      if (route.empty() || turns[index_of(route.back().direction)] > *fewest) {
        route.push_back({at, mpb::directions[static_cast<std::size_t>(fewest - turns.begin())], 0});
      }
      Segment& segment = route.back();
      at = segment.from = topology_.neighbour(at, opposite(segment.direction));
      ++segment.hops;
    }
    std::ranges::reverse(route);
    return route;
  }

 private:
  static constexpr int never = 1 << 30;

  struct Reached {
    int hops = never;
    std::array<int, 4> turns = {never, never, never, never};  ///< By the last link's direction.
  };

  const Topology& topology_;
  std::vector<Reached> reached_;
};

/// Names the dead links at which the searches from one router stop.
std::string links_in_the_way(const Topology& topology, std::span<const Segment> dead, Tile from,
                             std::initializer_list<int> networks) {
  constexpr int most_named = 8;
  std::string links;
  int count = 0;
  for (const int network : networks) {
    const ShortestRoutes routes(topology, dead, network, from);
    for (const Segment& link : dead) {
      const Tile to = topology.neighbour(link.from, link.direction);
      if (!is_in(topology, network, link.direction) || !routes.reaches(link.from) ||
          routes.reaches(to) || ++count > most_named) {
        continue;
      }
      links += (count > 1 ? "; " : "") + name_of(link.from) + " to " + name_of(to);
    }
  }
  if (count > most_named) links += "; and " + std::to_string(count - most_named) + " more";
  return "The dead links in the way are " + links;
}

/// A one-way torus may be in one piece, and yet have no route within either network.
std::string why_unreachable(const Topology& topology, std::span<const Segment> dead, Tile from,
                            Tile to) {
  const std::string tiles = "from tile " + name_of(from) + " to tile " + name_of(to);
  if (!ShortestRoutes(topology, dead, any_network, from).reaches(to)) {
    return "cuts the chip in two: no route leads " + tiles + ". " +
           links_in_the_way(topology, dead, from, {any_network});
  }
  return "leaves neither network a route " + tiles + ", and a packet cannot change networks. " +
         links_in_the_way(topology, dead, from, {0, 1});
}

}  // namespace

DetourTables::DetourTables(const Description& chip) {
  if (chip.dead_links.empty()) return;
  const Topology healthy = {chip.topology, chip.grid.columns, chip.grid.rows, true};
  if (healthy.routers() > max_routers) {
    throw DeadLinksError("needs a grid of at most " + std::to_string(max_routers) + " routers");
  }
  for (std::size_t index = 0; index + 1 < chip.dead_links.size(); index += 2) {
    kill(healthy, chip.dead_links[index], chip.dead_links[index + 1]);
  }
  for (int network = 0; network <= healthy.network_of(Direction::north); ++network) {
    for (Tile from; from.y < healthy.rows; ++from.y) {
      for (from.x = 0; from.x < healthy.columns; ++from.x) {
        if (is_endpoint(chip, from)) add_routes(chip, healthy, network, from);
      }
    }
  }
}

void DetourTables::kill(const Topology& topology, Tile one, Tile other) {
  const std::size_t before = dead_links_.size();
  for (const Direction direction : mpb::directions) {
    if (!has_link(topology, one, direction) || topology.neighbour(one, direction) != other)
      continue;
    dead_links_.push_back({one, direction, 1});
    dead_links_.push_back({other, opposite(direction), 1});
  }
  if (dead_links_.size() == before) {
    throw DeadLinksError("names " + name_of(one) + " and " + name_of(other) +
                         ", which no link joins");
  }
}

void DetourTables::add_routes(const Description& chip, const Topology& healthy, int network,
                              Tile from) {
  const bool two_networks = healthy.kind == Topology::Kind::one_way_torus;
  const Direction hint = !two_networks ? Direction::any : mpb::directions.at(network == 0 ? 0 : 1);
  Topology damaged = healthy;
  damaged.detours.dead_links = dead_links_;
  std::array<std::optional<ShortestRoutes>, 2> searches;
  const auto search = [&](int which, Tile to) {
    auto& routes = searches.at(static_cast<std::size_t>(which));
    if (!routes) routes.emplace(healthy, dead_links_, which, from);
    return routes->route_to(to);
  };
  for (Tile to; to.y < healthy.rows; ++to.y) {
    for (to.x = 0; to.x < healthy.columns; ++to.x) {
      if (!damaged.crosses_dead_link(healthy.route(from, to, hint)) || !is_endpoint(chip, to)) {
        continue;
      }
      std::vector<Segment> route = search(network, to);
      if (route.empty() && two_networks) route = search(1 - network, to);
      if (route.empty()) throw DeadLinksError(why_unreachable(healthy, dead_links_, from, to));
      if (segments_.size() > max_segments) {
        throw DeadLinksError("breaks too many routes for a grid of this size");
      }
      entries_.push_back({healthy.pair(network, from, to),
                          static_cast<std::uint32_t>(segments_.size()),
                          static_cast<std::uint32_t>(route.size())});
      segments_.insert(segments_.end(), route.begin(), route.end());
    }
  }
}

}  // namespace tilecast::emulator
