// Packs spanning trees into a team's links, so that no link has more trees than its capacity.
//
// Each tree grows from its root along shortest paths, and pays a penalty for a link that is full.
// Trees that use an overfull link are grown again, while that link's penalty rises, until some tree
// finds another way. This is negotiated congestion, as in the FPGA router PathFinder.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "collectives/patterns/link_graph.hpp"

namespace tilecast::collectives {

class TreePacking {
 public:
  /// Data goes only away from the roots or only towards them, or else both at once.
  enum class Traffic : std::uint8_t { one_way, both_ways };

  /// `roots` has one rank for each tree, and must outlive the packing.
  TreePacking(const LinkGraph& graph, std::span<const int> roots, Traffic traffic,
              base::Arena& arena);
  static std::size_t most_bytes(const Group& group, int trees);

  /// Packs the first `trees` trees. False if some link is left with more than `capacity`; the trees
  /// still span the team.
  bool pack(int trees, int capacity);

  [[nodiscard]] const LinkGraph& graph() const { return graph_; }
  [[nodiscard]] int trees() const { return trees_; }
  /// The arc from a core's parent. The root has none.
  [[nodiscard]] int arc_to(int tree, int rank) const { return part_of(arcs_, tree)[to_size(rank)]; }
  /// The ranks, each after its parent.
  [[nodiscard]] std::span<const int> order(int tree) const { return part_of(orders_, tree); }
  /// By link: the trees that use it.
  [[nodiscard]] std::span<const int> loads() const { return loads_; }

 private:
  [[nodiscard]] std::span<int> part_of(std::span<int> all, int tree) const {
    return all.subspan(to_size(tree) * to_size(graph_.size()), to_size(graph_.size()));
  }
  void grow(int tree);
  [[nodiscard]] std::uint64_t priority(int tree, int arc) const;
  [[nodiscard]] int turn_cost(int arc) const;
  [[nodiscard]] int direction_cost(int tree, mpb::Direction last) const;
  void charge(int arc, int amount);
  void remove(int tree);
  [[nodiscard]] bool overfills(int tree) const;

  const LinkGraph& graph_;
  std::span<const int> roots_;
  Traffic traffic_;
  int trees_ = 0;
  int capacity_ = 0;
  int pressure_ = 0;  ///< The penalty, in hops, for a full link that has no history.
  std::span<int> arcs_;
  std::span<int> orders_;
  std::span<int> loads_;
  std::span<int> histories_;  ///< By link: the rounds at whose end it was overfull.
  std::span<int> distances_;  ///< By rank, in the tree that is growing; negative outside it.
  std::span<std::uint64_t> heap_;
};

}  // namespace tilecast::collectives
