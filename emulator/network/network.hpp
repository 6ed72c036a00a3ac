// The packet model: the links of a chip's network, and the time that a packet takes along a route.
// A packet reserves all its links when it is sent, so its arrival is known at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "emulator/chip/durations.hpp"
#include "emulator/network/multicast_tree.hpp"
#include "emulator/network/resource.hpp"
#include "mpb/topology/topology.hpp"

namespace tilecast::emulator {

using mpb::index_of;
using mpb::RoundTrip;

class Network {
 public:
  Network(const Description& chip, const mpb::Topology& topology);

  [[nodiscard]] const mpb::Topology& topology() const { return topology_; }

  /// Moves a packet of `bytes` plus a header along the route, and reserves each link for it.
  void transmit(Packet& packet, const mpb::Route& route, std::uint32_t bytes) {
    bytes == 0 ? transmit_header(packet, route) : transmit_payload(packet, route, bytes);
  }
  /// Returns the packet as each receiver gets it.
  std::vector<Packet> transmit(const Packet& packet, const MulticastTree& tree,
                               std::uint32_t bytes);

  /// How long `transmit` takes on an empty network.
  [[nodiscard]] Picoseconds unloaded(const mpb::Route& route, std::uint32_t bytes) const;

  [[nodiscard]] const Usage& usage(std::size_t link) const { return links_[link].usage(); }

 private:
  /// A tile's way into one network, and out of it.
  struct TileLinks {
    Resource entry;
    Resource exit;
    Resource exit_of_headers;  ///< They wait for each other, but for no payload.
  };

  void transmit_payload(Packet& packet, const mpb::Route& route, std::uint32_t bytes);
  void transmit_header(Packet& packet, const mpb::Route& route);
  [[nodiscard]] TileLinks& links_of(Tile tile, mpb::Direction link) {
    return tile_links_[2 * topology_.router(tile) +
                       static_cast<std::size_t>(topology_.network_of(link))];
  }
  /// The head left the network at `head`. On an idle one it would have taken `hops` to get there.
  void arrive(Packet& packet, Picoseconds head, int hops, Picoseconds duration) const;

  mpb::Topology topology_;
  Width width_;
  std::uint32_t header_;
  Picoseconds entry_;
  Picoseconds hop_;
  Picoseconds exit_;
  std::vector<Resource> links_;        ///< Indexed by `Topology::link`.
  std::vector<TileLinks> tile_links_;  ///< Empty if only the DMA ports limit a tile.
};

}  // namespace tilecast::emulator
