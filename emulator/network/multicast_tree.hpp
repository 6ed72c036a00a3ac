// The links that carry a multicast from its source to each receiving router.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "mpb/topology/topology.hpp"

namespace tilecast::emulator {

struct MulticastTree {
  /// A router, and the link by which the packet gets there.
  struct Node {
    mpb::Tile tile;
    std::size_t parent = 0;
    mpb::Direction direction = mpb::Direction::east;
    std::size_t link = 0;
    int depth = 0;

    friend bool operator==(const Node&, const Node&) = default;
  };
  struct Receiver {
    std::size_t node = 0;
    mpb::Route back;  ///< Of its acknowledgement.
  };

  /// `tiles` are distinct, and become the receivers in that order. The packet goes along X to the
  /// nearest of their columns, then along Y, and branches along X in each row. On a one-way torus
  /// `hint` chooses the network, and the second goes along Y first. A receiver whose path has a
  /// dead link is joined to the tree by the end of a unicast's route.
  MulticastTree(const mpb::Topology& topology, mpb::Tile source, std::span<const mpb::Tile> tiles,
                mpb::Direction hint);

  /// The source comes first, with a direction on the tree's network, and each parent before its
  /// children.
  std::vector<Node> nodes;
  std::vector<Receiver> receivers;
  int depth = 0;
};

}  // namespace tilecast::emulator
