#include "collectives/patterns/link_graph.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace tilecast::collectives {
namespace {

using mpb::Direction;
using mpb::Tile;
using Arc = LinkGraph::Arc;

/// A core gets no further edge with a turn once it has so many edges.
constexpr int crowded = 8;

std::int16_t narrow(int hops) { return static_cast<std::int16_t>(hops); }

Arc reversed(const Arc& arc) {
  Arc back = arc;
  std::swap(back.from, back.to);
  back.first = opposite(arc.first);
  back.second = opposite(arc.second);
  if (arc.second_hops > 0) {
    std::swap(back.first, back.second);
    std::swap(back.first_hops, back.second_hops);
  }
  if (arc.hint != Direction::any) back.hint = back.first;
  return back;
}

}  // namespace

LinkGraph::LinkGraph(const rma::Group& group, base::Arena& arena)
    : group_(group),
      grid_(group, arena),
      leaders_(filled_array(arena, grid().routers(), none)),
      first_arcs_(filled_array(arena, to_size(group.size), none)),
      arcs_(arena.make_array<Arc>(most_arcs(group))) {
  place_cores();
  for (const int rank : leaders_) {
    if (rank != none) add_edges_of(rank);
  }
  connect(arena);
}

/// A core begins two straight edges and one that connects, and has some with a turn.
std::size_t LinkGraph::most_arcs(const rma::Group& group) {
  return (2 * 3 + crowded) * to_size(group.size);
}

std::size_t LinkGraph::most_bytes(const rma::Group& group) {
  const std::size_t numbers = 2 * to_size(group.size) + TeamGrid::most_routers(group);
  return TeamGrid::most_bytes(group) + numbers * sizeof(int) + most_arcs(group) * sizeof(Arc) +
         arena_overhead;
}

/// The cores of a tile form a chain, which ends at its lowest rank.
void LinkGraph::place_cores() {
  for (int rank = size() - 1; rank >= 0; --rank) {
    const int other = std::exchange(leaders_[grid().router(tile(rank))], rank);
    if (other != none) add({.from = rank, .to = other});
  }
}

/// The hops that a route can go in one direction.
int LinkGraph::reach(Tile from, Direction direction) const {
  if (grid().wraps()) return grid().length(direction) - 1;
  const int place = is_vertical(direction) ? from.y : from.x;
  return is_forward(direction) ? grid().length(direction) - 1 - place : place;
}

LinkGraph::NextCore LinkGraph::next_core(Tile from, Direction direction) const {
  for (int hops = 1; hops <= reach(from, direction); ++hops) {
    const int rank = leaders_[grid().router(grid().neighbour(from, direction, hops))];
    if (rank != none) return {rank, hops};
  }
  return {};
}

/// Each edge is found once: a straight one from its west or north end, and one with a turn from the
/// end that lies along the row.
void LinkGraph::add_edges_of(int rank) {
  const Tile here = tile(rank);
  for (const Direction forward : {Direction::east, Direction::south}) {
    const NextCore next = next_core(here, forward);
    if (next.rank == none) continue;
    add_if_routed(
        {.from = rank, .to = next.rank, .first_hops = narrow(next.hops), .first = forward});
  }
  constexpr int farthest_turn = 8;
  for (int hops = 1, open = 3; hops <= farthest_turn; ++hops) {
    for (const Direction along : {Direction::east, Direction::west}) {
      const int side = along == Direction::east ? 1 : 2;
      if ((open & side) == 0 || hops > reach(here, along)) continue;
      const Tile turn = grid().neighbour(here, along, hops);
      if (leaders_[grid().router(turn)] != none) {
        open -= side;
        continue;
      }
      for (const Direction across : {Direction::south, Direction::north}) {
        const NextCore next = next_core(turn, across);
        if (next.rank == none || std::max(degree(rank), degree(next.rank)) >= crowded) continue;
        add_if_routed({rank, next.rank, none, narrow(hops), narrow(next.hops), along, across});
      }
    }
  }
}

/// Where dead links or long gaps leave several components, cores that follow each other row by row
/// are joined by whatever route the network has. It counts as going along the row first.
void LinkGraph::connect(base::Arena& arena) {
  const std::span<int> sets = filled_array(arena, to_size(size()), 0);
  std::iota(sets.begin(), sets.end(), 0);
  const auto set_of = [&](int rank) -> int& {
    for (; sets[to_size(rank)] != rank; rank = sets[to_size(rank)]) {
      sets[to_size(rank)] = sets[to_size(sets[to_size(rank)])];
    }
    return sets[to_size(rank)];
  };
  const auto unite = [&](int one, int other) {
    const int set = set_of(one);
    return std::exchange(set_of(other), set) != set;
  };
  for (const Arc& known : arcs_.first(arc_count_)) unite(known.from, known.to);
  int previous = none;
  for (const int rank : leaders_) {
    if (rank == none) continue;
    if (previous != none && unite(previous, rank)) {
      const mpb::Route route = grid().route(tile(previous), tile(rank));
      add({previous, rank, none, narrow(route.front().hops),
           narrow(route.hops() - route.front().hops), route.front().direction,
           route.back().direction});
    }
    previous = rank;
  }
}

/// True if the chip's network takes the arc's route, and no other.
bool LinkGraph::is_routed(const Arc& candidate) const {
  if (!chip().topology.has_links()) return true;
  const mpb::Route route = group_.route(candidate.from, candidate.to, candidate.hint);
  const bool turns = candidate.second_hops > 0;
  return route.size() == (turns ? 2 : 1) && route.front().direction == candidate.first &&
         (!turns || route.back().direction == candidate.second) &&
         !chip().topology.crosses_dead_link(route);
}

int LinkGraph::degree(int rank) const {
  int count = 0;
  for_each_arc(rank, [&](int /*index*/) { ++count; });
  return count;
}

void LinkGraph::add_if_routed(Arc there) {
  there.hint = there.first;
  if (is_routed(there) && is_routed(reversed(there))) add(there);
}

void LinkGraph::add(const Arc& there) {
  for (Arc each : {there, reversed(there)}) {
    each.next = std::exchange(first_arcs_[to_size(each.from)], static_cast<int>(arc_count_));
    arcs_[arc_count_++] = each;
  }
}

int LinkGraph::fewest_links() const {
  int fewest = static_cast<int>(mpb::directions.size());
  for (const int rank : leaders_) {
    if (rank == none) continue;
    unsigned links = 0;
    for_each_arc(rank, [&](int index) {
      if (arc(index).hops() > 0) links |= 1U << index_of(arc(index).first);
    });
    fewest = std::min(fewest, std::popcount(links));
  }
  return std::max(fewest, 1);
}

int LinkGraph::nearest(Tile place) const {
  const auto hops = [&](Tile other) { return grid().route(place, other).hops(); };
  return static_cast<int>(std::ranges::min_element(grid_.tiles, {}, hops) - grid_.tiles.begin());
}

}  // namespace tilecast::collectives
