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

/// Replaces each mark with the number of marks before it, and returns how many there are.
int number_marks(std::span<int> marks) {
  int count = 0;
  for (int& mark : marks) count += std::exchange(mark, count);
  return count;
}

}  // namespace

LinkGraph::LinkGraph(const rma::Group& group, base::Arena& arena)
    : group_(group),
      tiles_(filled_array<Tile>(arena, to_size(group.size))),
      first_arcs_(filled_array(arena, to_size(group.size), none)),
      arcs_(arena.make_array<Arc>(most_arcs(group))) {
  place_cores(arena);
  for (const int rank : leaders_) {
    if (rank != none) add_edges_of(rank);
  }
  connect(arena);
}

std::size_t LinkGraph::most_routers(const rma::Group& group) {
  const mpb::Topology& topology = group.chip->topology;
  return to_size(std::min(topology.columns, group.size)) *
         to_size(std::min(topology.rows, group.size));
}

/// A core begins two straight edges and one that connects, and has some with a turn.
std::size_t LinkGraph::most_arcs(const rma::Group& group) {
  return (2 * 3 + crowded) * to_size(group.size);
}

std::size_t LinkGraph::most_bytes(const rma::Group& group) {
  const mpb::Topology& topology = group.chip->topology;
  const std::size_t numbers =
      4 * to_size(group.size) + most_routers(group) + to_size(topology.columns + topology.rows);
  return numbers * sizeof(int) + most_arcs(group) * sizeof(Arc) + 16 * base::Arena::alignment;
}

void LinkGraph::place_cores(base::Arena& arena) {
  const mpb::Topology& topology = chip().topology;
  const std::span<int> columns = filled_array(arena, to_size(topology.columns), 0);
  const std::span<int> rows = filled_array(arena, to_size(topology.rows), 0);
  for (int rank = 0; rank < size(); ++rank) {
    columns[to_size(group_.tile(rank).x)] = 1;
    rows[to_size(group_.tile(rank).y)] = 1;
  }
  grid_ = {.kind = topology.wraps() ? mpb::Topology::Kind::torus : mpb::Topology::Kind::mesh,
           .columns = number_marks(columns),
           .rows = number_marks(rows)};
  leaders_ = filled_array(arena, grid_.routers(), none);
  // The cores of a tile form a chain, which ends at its lowest rank.
  for (int rank = size() - 1; rank >= 0; --rank) {
    const Tile place{columns[to_size(group_.tile(rank).x)], rows[to_size(group_.tile(rank).y)]};
    tiles_[to_size(rank)] = place;
    const int other = std::exchange(leaders_[grid_.router(place)], rank);
    if (other != none) add({.from = rank, .to = other});
  }
}

/// The hops that a route can go in one direction.
int LinkGraph::reach(Tile from, Direction direction) const {
  if (grid_.wraps()) return grid_.length(direction) - 1;
  const int place = is_vertical(direction) ? from.y : from.x;
  return is_forward(direction) ? grid_.length(direction) - 1 - place : place;
}

LinkGraph::Sight LinkGraph::look(Tile from, Direction direction) const {
  for (int hops = 1; hops <= reach(from, direction); ++hops) {
    const int rank = leaders_[grid_.router(grid_.neighbour(from, direction, hops))];
    if (rank != none) return {rank, hops};
  }
  return {};
}

/// Each edge is found once: a straight one from its west or north end, and one with a turn from the
/// end that lies along the row.
void LinkGraph::add_edges_of(int rank) {
  const Tile here = tile(rank);
  for (const Direction forward : {Direction::east, Direction::south}) {
    const Sight next = look(here, forward);
    if (next.rank == none) continue;
    add_if_routed({.from = rank, .to = next.rank, .first_hops = narrow(next.hops), .first = forward});
  }
  constexpr int farthest_turn = 8;
  for (int hops = 1, open = 3; hops <= farthest_turn; ++hops) {
    for (const Direction along : {Direction::east, Direction::west}) {
      const int side = along == Direction::east ? 1 : 2;
      if ((open & side) == 0 || hops > reach(here, along)) continue;
      const Tile turn = grid_.neighbour(here, along, hops);
      if (leaders_[grid_.router(turn)] != none) {
        open -= side;
        continue;
      }
      for (const Direction across : {Direction::south, Direction::north}) {
        const Sight next = look(turn, across);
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
      const mpb::Route route = grid_.route(tile(previous), tile(rank));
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
  const auto hops = [&](Tile other) { return grid_.route(place, other).hops(); };
  return static_cast<int>(std::ranges::min_element(tiles_, {}, hops) - tiles_.begin());
}

}  // namespace tilecast::collectives
