#include "collectives/patterns/tree_packing.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <utility>

namespace tilecast::collectives {
namespace {

constexpr int most_rounds = 16;
/// A core with too many children only slows short chunks, so the search gives up on that sooner.
constexpr int rounds_for_fans = 6;

}  // namespace

TreePacking::TreePacking(const LinkGraph& graph, std::span<const int> roots, Traffic traffic,
                         base::Arena& arena)
    : graph_(graph),
      roots_(roots),
      traffic_(traffic),
      links_(graph.grid().link_numbers()),
      arcs_(filled_array(arena, roots.size() * to_size(graph.size()), LinkGraph::none)),
      orders_(filled_array(arena, arcs_.size(), 0)),
      loads_(filled_array(arena, links_ + to_size(graph.size()), 0)),
      histories_(filled_array(arena, loads_.size(), 0)),
      distances_(filled_array(arena, to_size(graph.size()), 0)),
      heap_(filled_array<std::uint64_t>(arena, graph.arcs())) {}

std::size_t TreePacking::most_bytes(const rma::Group& group, int trees) {
  const std::size_t numbers =
      to_size(2 * trees + 3) * to_size(group.size) + 8 * TeamGrid::most_routers(group);
  return numbers * sizeof(int) + LinkGraph::most_arcs(group) * sizeof(std::uint64_t) +
         arena_overhead;
}

bool TreePacking::pack(int trees, int capacity) {
  for (int tree = 0; tree < trees_; ++tree) remove(tree);
  std::ranges::fill(histories_, 0);
  trees_ = trees;
  capacity_ = capacity;
  pressure_ = getenv("P0") ? atoi(getenv("P0")) : 3;
  for (int tree = 0; tree < trees; ++tree) grow(tree);
  for (int round = 0;; ++round) {
    bool links_fit = true;
    bool fans_fit = true;
    for (std::size_t resource = 0; resource < loads_.size(); ++resource) {
      if (excess(resource) <= 0) continue;
      ++histories_[resource];
      (resource < links_ ? links_fit : fans_fit) = false;
    }
    ++rounds_used;
    if (links_fit && (fans_fit || round >= rounds_for_fans)) return true;
    if (round == most_rounds) return false;
    pressure_ += pressure_ / 2;
    for (int tree = 0; tree < trees; ++tree) {
      if (!overfills(tree)) continue;
      remove(tree);
      grow(tree);
    }
  }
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
    order(tree)[reached++] = rank;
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
    arcs(tree)[to_size(arc.to)] = index;
    charge(index, 1);
    attach(arc.to, distances_[to_size(arc.from)] + arc.hops());
  }
}

/// The lowest comes first, and ends in the arc's number. Among paths of one length, even trees
/// prefer to end along a column and odd ones along a row. That keeps them out of each other's way,
/// and their branches straight.
std::uint64_t TreePacking::priority(int tree, int arc) const {
  const LinkGraph::Arc& along = graph_.arc(arc);
  int hops = distances_[to_size(along.from)] + along.hops();
  int fullest = 0;
  graph_.for_each_link(arc, [&](std::size_t link) {
    if (excess(link) < 0) return;
    fullest = std::max(fullest, (excess(link) + 1) * pressure_ * (1 + histories_[link]));
  });
  hops += fullest;
  const std::size_t sender = links_ + to_size(along.from);
  if (excess(sender) >= 0) hops += (excess(sender) + 1) * (1 + 2 * histories_[sender]);
  const bool turns = along.second_hops > 0;
  const bool crosses = is_vertical(turns ? along.second : along.first) != (tree % 2 == 0);
  if (traffic_ == Traffic::one_way && trees_ > 2 && getenv("P1")) {
    const mpb::Tile to = graph_.tile(along.to), root = graph_.tile(roots_[0]);
    const bool branch = (tree % 2 == 0 ? to.x : to.y) % 2 == tree / 2;
    const auto& g = graph_.grid();
    const bool outward = g.route(root, to).hops() > g.route(root, graph_.tile(along.from)).hops();
    static int p1 = atoi(getenv("P1")), p2 = atoi(getenv("P2"));
    if (crosses) hops += outward || branch ? p1 : 0; else hops += branch ? 0 : p2;
  }
  if (traffic_ == Traffic::one_way && trees_ > 3 && getenv("Q1")) {
    using enum mpb::Direction;
    static int q1 = atoi(getenv("Q1")), q2 = atoi(getenv("Q2"));
    const mpb::Direction own[] = {south, west, north, east}, spine[] = {east, north, west, south};
    const auto d = turns ? along.second : along.first;
    hops += d == own[tree] ? 0 : d == spine[tree] ? q1 : q2;
  }
  const std::uint64_t cost = 4 * to_size(hops) + (crosses ? 2 : 0) + (turns ? 1 : 0);
  return cost << 32U | to_size(arc);
}

void TreePacking::charge(int arc, int amount) {
  const auto add = [&](std::size_t resource) { loads_[resource] += amount; };
  add(links_ + to_size(graph_.arc(arc).from));
  graph_.for_each_link(arc, add);
  if (traffic_ == Traffic::both_ways) graph_.for_each_link(LinkGraph::reverse(arc), add);
}

void TreePacking::remove(int tree) {
  for (int& arc : arcs(tree)) {
    if (arc != LinkGraph::none) charge(std::exchange(arc, LinkGraph::none), -1);
  }
}

int TreePacking::excess(std::size_t resource) const {
  if (resource < links_) return loads_[resource] - capacity_;
  return traffic_ == Traffic::one_way ? loads_[resource] - fan_limit : -1;
}

bool TreePacking::overfills(int tree) const {
  bool found = false;
  const auto check = [&](std::size_t resource) { found = found || excess(resource) > 0; };
  for (const int arc : arcs(tree)) {
    if (arc == LinkGraph::none) continue;
    check(links_ + to_size(graph_.arc(arc).from));
    graph_.for_each_link(arc, check);
  }
  return found;
}

}  // namespace tilecast::collectives
