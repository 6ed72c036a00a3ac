#include "emulator/network/multicast_tree.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace tilecast::emulator {

using mpb::Direction;
using mpb::Tile;

MulticastTree::MulticastTree(const mpb::Topology& topology, Tile source,
                             std::span<const Tile> tiles, Direction hint) {
  mpb::Topology routes = topology;
  if (hint == Direction::any || !topology.follows_hints) hint = topology.default_hint;
  const bool second = hint != Direction::any && topology.network_of(hint) == 1;
  routes.default_hint = second ? Direction::north : Direction::east;
  mpb::Topology healthy = routes;
  healthy.detours = {};
  nodes.push_back({.tile = source, .direction = routes.default_hint});

  std::unordered_map<std::size_t, std::size_t> node_at = {{routes.router(source), 0}};
  const auto extend = [&](std::size_t node, const mpb::Route& route) {
    for (const mpb::Segment& segment : route) {
      for (int hop = 0; hop < segment.hops; ++hop) {
        const Node from = nodes[node];
        const Tile next = routes.neighbour(from.tile, segment.direction);
        const auto [found, fresh] = node_at.emplace(routes.router(next), nodes.size());
        if (fresh) {
          nodes.push_back({next, node, segment.direction, routes.link(from.tile, segment.direction),
                           from.depth + 1});
        }
        node = found->second;
      }
    }
    return node;
  };

  const auto hops_to_column = [&](Tile tile) {
    return healthy.route(source, {tile.x, source.y}).hops();
  };
  const int trunk = std::ranges::min(tiles, {}, hops_to_column).x;
  const auto is_broken = [&](const mpb::Route& route) { return routes.crosses_dead_link(route); };
  std::vector<std::size_t> cut_off;
  for (const Tile tile : tiles) {
    const Tile fork = {trunk, tile.y};
    const std::array path = {healthy.route(source, fork), healthy.route(fork, tile)};
    std::size_t node = 0;
    if (std::ranges::any_of(path, is_broken)) {
      cut_off.push_back(receivers.size());
    } else {
      for (const mpb::Route& part : path) node = extend(node, part);
    }
    receivers.push_back({node, routes.route(tile, source)});
  }
  // These come last, so that they move no other receiver's path. They start at the source, because
  // detours join only routers that have cores, and the trunk's may have none.
  for (const std::size_t index : cut_off) {
    receivers[index].node = extend(0, routes.route(source, tiles[index]));
  }

  // Where a detour meets the tree again, it leaves a branch that leads nowhere.
  std::vector<bool> needed(nodes.size());
  for (const Receiver& receiver : receivers) {
    for (std::size_t node = receiver.node; !needed[node]; node = nodes[node].parent) {
      needed[node] = true;
    }
  }
  std::vector<std::size_t> moved_to(nodes.size());
  std::size_t kept = 0;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (!needed[node]) continue;
    moved_to[node] = kept;
    nodes[node].parent = moved_to[nodes[node].parent];
    depth = std::max(depth, nodes[node].depth);
    nodes[kept++] = nodes[node];
  }
  nodes.resize(kept);
  for (Receiver& receiver : receivers) receiver.node = moved_to[receiver.node];
}

}  // namespace tilecast::emulator
