// Spanning trees that are made for a team's own links, with the step in which each edge carries its
// tree's first chunk. Every edge then carries one more chunk in each period.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives {

struct Forest {
  static constexpr int most_trees = 24;
  static constexpr int most_cores = INT16_MAX;
  static constexpr std::int16_t nobody = -1;

  /// What one direction of an edge does.
  struct Transfer {
    std::uint32_t step = 0;
    std::uint8_t lane = 0;  ///< At the receiver.
    mpb::Direction hint = mpb::Direction::any;
  };

  /// A core in one tree, with the edge to its parent.
  struct Node {
    Transfer up;
    Transfer down;
    std::int16_t parent = nobody;
    std::int16_t first_child = nobody;  ///< No other child's partial result arrives earlier.
    std::int16_t next_sibling = nobody;
  };

  int trees = 0;
  std::size_t period = 1;  ///< In steps.
  std::size_t steps = 0;   ///< Until every edge has carried its first chunk.
  int up_lanes = 1;        ///< Of a reduce. An allreduce has `down_lanes` in all.
  int down_lanes = 1;
  std::span<Node> nodes;  ///< By rank, and then by tree.

  [[nodiscard]] Node& node(int tree, int rank) const {
    return nodes[to_size(rank) * to_size(trees) + to_size(tree)];
  }
};

/// The bytes of the group's memo that `forest_for` needs at most.
std::size_t forest_bytes(const Group& group, int trees);

/// Up to `trees` trees. Those of a broadcast or a reduce share no link; in an allreduce, the period
/// is the most that share one. The group's memo must have room for one tree, and the forest is
/// valid until it gets another table.
const Forest& forest_for(const Problem& problem, int trees);

}  // namespace tilecast::collectives
