// A team as a graph: an edge joins two cores whose route passes no other core of the team. It has
// nothing to do with the order of the ranks, or with whether they fill a rectangle.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/memory/arena.hpp"
#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/team_grid.hpp"
#include "mpb/topology/topology.hpp"
#include "rma/group/group.hpp"

namespace tilecast::collectives {

class LinkGraph {
 public:
  static constexpr int none = -1;

  /// One direction of an edge. Arcs `a` and `reverse(a)` have the same route.
  struct Arc {
    int from = 0;  ///< Ranks.
    int to = 0;
    int next = none;  ///< The next arc that leaves `from`.
    /// Its two route segments on the `grid()`. A straight arc has no hops in the second, and one
    /// within a tile has none in either.
    std::int16_t first_hops = 0;
    std::int16_t second_hops = 0;
    mpb::Direction first = mpb::Direction::east;
    mpb::Direction second = mpb::Direction::south;
    mpb::Direction hint = mpb::Direction::any;

    [[nodiscard]] int hops() const { return first_hops + second_hops; }
    [[nodiscard]] bool is_straight() const {
      return second_hops == 0 && hint != mpb::Direction::any;
    }
  };

  /// The graph is connected, and lies in `arena`.
  LinkGraph(const rma::Group& group, base::Arena& arena);

  // Upper bounds, which need no graph.
  static std::size_t most_arcs(const rma::Group& group);
  static std::size_t most_bytes(const rma::Group& group);

  [[nodiscard]] const mpb::Topology& grid() const { return grid_.topology; }
  [[nodiscard]] const mpb::Chip& chip() const { return *group_.chip; }
  [[nodiscard]] int size() const { return group_.size; }
  [[nodiscard]] mpb::Tile tile(int rank) const { return grid_.tiles[to_size(rank)]; }

  [[nodiscard]] std::size_t arcs() const { return arc_count_; }
  [[nodiscard]] const Arc& arc(int index) const { return arcs_[to_size(index)]; }
  static int reverse(int arc) { return arc % 2 == 0 ? arc + 1 : arc - 1; }

  template <class Visit>
  void for_each_arc(int from, const Visit& visit) const {
    for (int index = first_arcs_[to_size(from)]; index != none; index = arc(index).next) {
      visit(index);
    }
  }

  /// Calls `visit` with the number that each of an arc's links has on the grid.
  template <class Visit>
  void for_each_link(int index, const Visit& visit) const {
    const Arc& along = arc(index);
    const mpb::Tile start = tile(along.from);
    if (along.hops() == 1) return visit(grid().link(start, along.first));
    grid().for_each_link({start, along.first, along.first_hops}, visit);
    const mpb::Tile turn = grid().neighbour(start, along.first, along.first_hops);
    grid().for_each_link({turn, along.second, along.second_hops}, visit);
  }

  /// The fewest links by which the arcs of any tile leave it. At least 1.
  [[nodiscard]] int fewest_links() const;
  /// The core with the fewest hops to a place on the grid.
  [[nodiscard]] int nearest(mpb::Tile place) const;

 private:
  /// The first core along a row or column.
  struct NextCore {
    int rank = none;
    int hops = 0;
  };

  void place_cores();
  void add_edges_of(int rank);
  void connect(base::Arena& arena);
  [[nodiscard]] NextCore next_core(mpb::Tile from, mpb::Direction direction) const;
  [[nodiscard]] int reach(mpb::Tile from, mpb::Direction direction) const;
  [[nodiscard]] bool is_routed(const Arc& candidate) const;
  [[nodiscard]] int degree(int rank) const;
  void add_if_routed(Arc there);
  void add(const Arc& there);

  const rma::Group& group_;
  TeamGrid grid_;
  std::span<int> leaders_;     ///< By router: the one core of its tile that has arcs to others.
  std::span<int> first_arcs_;  ///< By rank.
  std::span<Arc> arcs_;
  std::size_t arc_count_ = 0;
};

}  // namespace tilecast::collectives
