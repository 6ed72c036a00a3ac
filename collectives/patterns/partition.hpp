// A tree made by recursively cutting a range of ranks into parts. Each range has a head, the root
// of its subtree. In each round the head picks a head for each part but its own. Subtrees are
// ranges whatever the root is, so their blocks are contiguous and their operands stay in rank
// order.
#pragma once

#include <algorithm>
#include <climits>
#include <cstdint>

#include "base/memory/inplace_vector.hpp"
#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/rank_geometry.hpp"

namespace tilecast::collectives {

struct RankRange {
  int first = 0;
  int end = 0;

  [[nodiscard]] int size() const { return end - first; }
  [[nodiscard]] bool contains(int rank) const { return rank >= first && rank < end; }
};

class Partition {
 public:
  enum class Cut : std::uint8_t {
    halves,
    aligned,    ///< At powers of two, which gives `Order::fixed`.
    multilink,  ///< Into 2N + 1 parts in N dimensions, whose heads lie behind different links.
  };

  /// From a head to the head of another part.
  struct Edge {
    int parent = 0;
    int child = 0;
    RankRange part;
    int lane = 0;
    RouteHints hints;
  };

  using Edges = base::InplaceVector<Edge, 4>;

  /// What one core does in one round.
  struct CoreRound {
    int head_round = -1;  ///< The round in which it becomes a head; -1 for the root.
    RankRange subtree;    ///< Its part in that round.
    bool alone = false;   ///< After this round, its part is itself.
    /// In `head_round`, the edge from its parent. In later rounds, the edges to its children: first
    /// those of lower rank, in falling order, and then those of higher rank, in rising order.
    Edges edges;
  };

  Partition(const Group& group, int root, Cut cut)
      : group_(group),
        root_(root),
        cut_(cut),
        parts_(cut == Cut::multilink ? 2 * Rectangle(group).dimensions() + 1 : 2),
        rounds_(ceil_log(group.size, parts_)) {}

  [[nodiscard]] int root() const { return root_; }
  [[nodiscard]] int rounds() const { return rounds_; }
  [[nodiscard]] int most_children() const { return std::min(parts_, group_.size) - 1; }
  [[nodiscard]] int largest_part() const {
    return cut_ == Cut::aligned ? 1 << (rounds_ - 1) : ceil_div(group_.size, parts_);
  }
  [[nodiscard]] Order order() const { return cut_ == Cut::aligned ? Order::fixed : Order::by_rank; }

  [[nodiscard]] CoreRound core_round(int rank, int round) const {
    CoreRound core;
    RankRange range{0, group_.size};
    core.subtree = range;
    int head = root_;
    for (int now = 0; range.size() > 1 && (now <= round || head != rank); ++now) {
      if (head == rank && now == round) core.edges = split(range, head, now);
      const RankRange own = part(range, index_of(rank, range, now), now);
      if (!own.contains(head)) {
        const Edge edge = edge_to(own, range, head, now);
        head = edge.child;
        if (head == rank) {
          core.head_round = now;
          core.subtree = own;
          if (now == round) core.edges.push_back(edge);
        }
      }
      range = own;
    }
    core.alone = round >= core.head_round && range.size() == 1;
    return core;
  }

 private:
  [[nodiscard]] RankRange part(RankRange range, int index, int round) const {
    if (cut_ == Cut::aligned) {
      const int middle = std::min(range.first + (1 << (rounds_ - 1 - round)), range.end);
      return index == 0 ? RankRange{range.first, middle} : RankRange{middle, range.end};
    }
    return {range.first + ceil_div(range.size() * index, parts_),
            range.first + ceil_div(range.size() * (index + 1), parts_)};
  }

  /// Which part holds a rank.
  [[nodiscard]] int index_of(int rank, RankRange range, int round) const {
    if (cut_ == Cut::aligned) return (rank - range.first) >> (rounds_ - 1 - round);
    return (rank - range.first) * parts_ / range.size();
  }

  /// To the end of the part that is nearer to the head.
  static Edge plain_edge(int head, RankRange part, int lane) {
    return {head, part.first < head ? part.end - 1 : part.first, part, lane, {}};
  }

  [[nodiscard]] Edges split(RankRange range, int head, int round) const {
    Edges edges;
    const auto add = [&](int index) {
      Edge edge = plain_edge(head, part(range, index, round), static_cast<int>(edges.size()));
      if (edge.part.size() == 0) return;
      if (cut_ == Cut::multilink) choose_head(edge, edges);
      edges.push_back(edge);
    };
    const int home = index_of(head, range, round);
    for (int index = home - 1; index >= 0; --index) add(index);
    for (int index = home + 1; index < parts_; ++index) add(index);
    return edges;
  }

  [[nodiscard]] Edge edge_to(RankRange part, RankRange range, int head, int round) const {
    if (cut_ != Cut::multilink) return plain_edge(head, part, 0);
    const Edges edges = split(range, head, round);
    return *std::ranges::find(edges, part.first, [](const Edge& edge) { return edge.part.first; });
  }

  /// Makes the child the nearest core of the part whose route begins on a link that no earlier edge
  /// uses; failing that, the nearest of all. It is enough to look at the ends of the part and at
  /// the three columns round the parent.
  void choose_head(Edge& edge, const Edges& earlier) const {
    const RankRange part = edge.part;
    int least = INT_MAX;
    const auto consider = [&](int rank) {
      if (!part.contains(rank)) return;
      const RouteHints route = hints(group_, edge.parent, rank);
      const bool taken = std::ranges::any_of(earlier, [&route](const Edge& other) {
        return route.out != mpb::Direction::any && other.hints.out == route.out;
      });
      const int cost = taken ? INT_MAX / 2 + route.hops : route.hops;
      if (cost >= least) return;
      least = cost;
      edge.child = rank;
      edge.hints = route;
    };
    const int width = Rectangle(group_).width;
    for (const int beside : {edge.parent, edge.parent + 1, edge.parent - 1}) {
      consider(part.first + wrap(beside - part.first, width));
      consider(part.end - 1 - wrap(part.end - 1 - beside, width));
    }
    consider(part.first);
    consider(part.end - 1);
  }

  const Group& group_;
  int root_;
  Cut cut_;
  int parts_;
  int rounds_;
};

}  // namespace tilecast::collectives
