#include "collectives/patterns/tree_packing.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

namespace tilecast::collectives {
namespace {

using mpb::Direction;

constexpr int most_rounds = 16;
constexpr int first_pressure = 3;
constexpr int hop = 4;  // Costs count in quarters of a hop, so that preferences can break ties.

}  // namespace

TreePacking::TreePacking(const LinkGraph& graph, std::span<const int> roots, Traffic traffic,
                         base::Arena& arena)
    : graph_(graph),
      roots_(roots),
      traffic_(traffic),
      arcs_(filled_array(arena, roots.size() * to_size(graph.size()), LinkGraph::none)),
      orders_(filled_array(arena, arcs_.size(), 0)),
      loads_(filled_array(arena, graph.grid().link_numbers(), 0)),
      histories_(filled_array(arena, loads_.size(), 0)),
      distances_(filled_array(arena, to_size(graph.size()), 0)),
      heap_(filled_array<std::uint64_t>(arena, graph.arcs())) {}

std::size_t TreePacking::most_bytes(const Group& group, int trees) {
  const std::size_t numbers =
      to_size(2 * trees + 1) * to_size(group.size) + 2 * TeamGrid::most_links(group);
  return numbers * sizeof(int) + LinkGraph::most_arcs(group) * sizeof(std::uint64_t) +
         arena_overhead;
}

bool TreePacking::pack(int trees, int capacity) {
  for (int tree = 0; tree < trees_; ++tree) remove(tree);
  std::ranges::fill(histories_, 0);
  trees_ = trees;
  capacity_ = capacity;
  pressure_ = first_pressure;
  for (int tree = 0; tree < trees; ++tree) grow(tree);
  for (int round = 0; std::ranges::max(loads_) > capacity; ++round) {
    if (round == most_rounds) return false;
    for (std::size_t link = 0; link < loads_.size(); ++link) {
      if (loads_[link] > capacity) ++histories_[link];
    }
    pressure_ += pressure_ / 2;
    for (int tree = 0; tree < trees; ++tree) {
      if (!overfills(tree)) continue;
      remove(tree);
      grow(tree);
    }
  }
  return true;
}

/// Dijkstra's algorithm, except that a penalty delays only its own arc, and not those beyond it.
void TreePacking::grow(int tree) {
  std::ranges::fill(distances_, -1);
  std::size_t reached = 0;
  auto end = heap_.begin();
  const auto push = [&](std::uint64_t entry) {
    *end++ = entry;
    std::push_heap(heap_.begin(), end, std::greater());
  };
  const auto attach = [&](int rank, int distance) {
    distances_[to_size(rank)] = distance;
    part_of(orders_, tree)[reached++] = rank;
    graph_.for_each_arc(rank, [&](int arc) {
      if (distances_[to_size(graph_.arc(arc).to)] < 0) push(priority(tree, arc));
    });
  };
  attach(roots_[to_size(tree)], 0);
  while (reached < distances_.size()) {
    std::pop_heap(heap_.begin(), end, std::greater());
    const std::uint64_t entry = *--end;
    const auto index = static_cast<int>(entry & UINT32_MAX);
    const LinkGraph::Arc& arc = graph_.arc(index);
    if (distances_[to_size(arc.to)] >= 0) continue;
    // The tree itself may have filled a link since.
    if (const std::uint64_t now = priority(tree, index); now != entry) {
      push(now);
      continue;
    }
    part_of(arcs_, tree)[to_size(arc.to)] = index;
    charge(index, 1);
    attach(arc.to, distances_[to_size(arc.from)] + arc.hops());
  }
}

/// The lowest comes first. Its low half is the arc's number.
std::uint64_t TreePacking::priority(int tree, int arc) const {
  const LinkGraph::Arc& along = graph_.arc(arc);
  int penalty = 0;
  graph_.for_each_link(arc, [&](std::size_t link) {
    const int excess = loads_[link] + 1 - capacity_;
    penalty = std::max(penalty, excess * (1 + histories_[link]));
  });
  const bool turns = along.second_hops > 0;
  const std::uint64_t hops = to_size(distances_[to_size(along.from)] + along.hops()) +
                             std::uint64_t{to_size(penalty)} * to_size(pressure_);
  const std::uint64_t cost =
      hop * hops + to_size(direction_cost(tree, turns ? along.second : along.first) +
                           (turns ? turn_cost(arc) : 0));
  return std::min<std::uint64_t>(cost, UINT32_MAX) << 32U | to_size(arc);
}

/// A transfer takes all its links in one step. If some trees turn in a dead tile's router and
/// others go straight on, the steps that are left free on its links no longer match.
int TreePacking::turn_cost(int arc) const {
  const LinkGraph::Arc& turning = graph_.arc(arc);
  bool crossed = false;
  graph_.for_each_arc(turning.from, [&](int other) {
    crossed |= graph_.arc(other).is_straight() && graph_.arc(other).first == turning.first;
  });
  return traffic_ == Traffic::both_ways && crossed ? 1 + 2 * hop : 1;
}

/// Even trees have their branches along the columns, and odd ones along the rows. That keeps them
/// out of each other's way, and their branches straight. Four trees from one root need every link,
/// so each has one direction for its branches and another for its spine.
int TreePacking::direction_cost(int tree, Direction last) const {
  using enum Direction;
  constexpr std::array branches = {south, west, north, east};
  if (traffic_ == Traffic::both_ways || trees_ < std::ssize(branches)) {
    return is_vertical(last) == (tree % 2 == 0) ? 0 : hop / 2;
  }
  if (last == branches[to_size(tree)]) return 0;
  return last == branches[to_size(3 - tree)] ? 3 * hop + hop / 2 : 8 * hop;
}

void TreePacking::charge(int arc, int amount) {
  const auto add = [&](std::size_t link) { loads_[link] += amount; };
  graph_.for_each_link(arc, add);
  if (traffic_ == Traffic::both_ways) graph_.for_each_link(LinkGraph::reverse(arc), add);
}

void TreePacking::remove(int tree) {
  for (int& arc : part_of(arcs_, tree)) {
    if (arc != LinkGraph::none) charge(std::exchange(arc, LinkGraph::none), -1);
  }
}

bool TreePacking::overfills(int tree) const {
  bool found = false;
  for (const int arc : part_of(arcs_, tree)) {
    if (arc == LinkGraph::none) continue;
    graph_.for_each_link(arc, [&](std::size_t link) { found = found || loads_[link] > capacity_; });
  }
  return found;
}

}  // namespace tilecast::collectives
