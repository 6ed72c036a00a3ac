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
  static std::size_t most_bytes(const rma::Group& group, int trees);

  /// Packs the first `trees` trees. False if some link is left with more than `capacity`; the trees
  /// still span the team.
  bool pack(int trees, int capacity);

  [[nodiscard]] const LinkGraph& graph() const { return graph_; }
  [[nodiscard]] int trees() const { return trees_; }
  /// By rank: the arc from its parent. The root has none.
  [[nodiscard]] std::span<int> arcs(int tree) const { return part_of(arcs_, tree); }
  /// The ranks, each after its parent.
  [[nodiscard]] std::span<int> order(int tree) const { return part_of(orders_, tree); }
  /// By link: the trees that use it.
  [[nodiscard]] std::span<int> loads() const { return loads_.first(links_); }
  /// By rank: its children in all trees.
  [[nodiscard]] std::span<int> fans() const { return loads_.subspan(links_); }

  int fan_limit = 0;  // KNOB
  int rounds_used = 0;

 private:
  [[nodiscard]] std::span<int> part_of(std::span<int> all, int tree) const {
    return all.subspan(to_size(tree) * to_size(graph_.size()), to_size(graph_.size()));
  }
  void grow(int tree);
  [[nodiscard]] std::uint64_t priority(int tree, int arc) const;
  void charge(int arc, int amount);
  void remove(int tree);
  [[nodiscard]] int excess(std::size_t resource) const;
  [[nodiscard]] bool overfills(int tree) const;

  const LinkGraph& graph_;
  std::span<const int> roots_;
  Traffic traffic_;
  std::size_t links_;
  int trees_ = 0;
  int capacity_ = 0;
  int pressure_ = 0;  ///< The penalty, in hops, for a full link that has no history.
  std::span<int> arcs_;
  std::span<int> orders_;
  /// By resource: first the links, and then the cores, which issue a transfer for each child.
  std::span<int> loads_;
  std::span<int> histories_;  ///< The rounds at whose end a resource was overfull.
  std::span<int> distances_;  ///< By rank, in the tree that is growing; negative outside it.
  std::span<std::uint64_t> heap_;
};

}  // namespace tilecast::collectives
