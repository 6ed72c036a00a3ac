// The links of a chip's network, and the time that a packet takes along a route.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/chip/durations.hpp"
#include "emulator/network/resource.hpp"
#include "mpb/topology/topology.hpp"

namespace tilecast::emulator {

using mpb::index_of;
using mpb::RoundTrip;

struct LinkUsage {
  Tile from;
  Tile to;
  mpb::Direction direction = mpb::Direction::east;
  Usage usage;
};

class Network {
 public:
  Network(const Description& chip, const mpb::Topology& topology);

  [[nodiscard]] const mpb::Topology& topology() const { return topology_; }

  /// Moves a packet of `bytes` plus a header along the route, and reserves each link for it.
  void transmit(Packet& packet, const mpb::Route& route, std::uint32_t bytes);

  /// How long `transmit` takes on an empty network.
  [[nodiscard]] Picoseconds unloaded(const mpb::Route& route, std::uint32_t bytes) const;

  /// Only the links that carried anything.
  [[nodiscard]] std::vector<LinkUsage> usage() const;

 private:
  mpb::Topology topology_;
  Width width_;
  std::uint32_t header_;
  Picoseconds entry_;
  Picoseconds hop_;
  Picoseconds exit_;
  std::vector<Resource> links_;  ///< Indexed by `Topology::link`.
};

}  // namespace tilecast::emulator
