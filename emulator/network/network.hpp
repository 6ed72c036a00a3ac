// The routers and links of a mesh, a torus or a pair of one-way tori, with dimension-ordered
// routes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "emulator/chip/durations.hpp"
#include "emulator/network/resource.hpp"
#include "mpb/port/move.hpp"

namespace tilecast::emulator {

/// A straight stretch of a route.
struct Leg {
  mpb::Direction direction = mpb::Direction::east;
  int hops = 0;
};

struct Route {
  Tile from;
  Leg first;  ///< It has no hops only if the route has none.
  Leg second;

  [[nodiscard]] int hops() const { return first.hops + second.hops; }
};

/// The way of a request, and that of its answer.
struct RoundTrip {
  Route there;
  Route back;
};

struct LinkUsage {
  Tile from;
  Tile to;
  mpb::Direction direction = mpb::Direction::east;
  Usage usage;
};

class Network {
 public:
  explicit Network(const Description& chip);

  [[nodiscard]] Route route(Tile from, Tile to, mpb::Direction wish = mpb::Direction::any) const;
  [[nodiscard]] RoundTrip round_trip(Tile from, Tile to,
                                     mpb::Direction wish = mpb::Direction::any) const;

  /// From one tile into another, with a header on top of `bytes`.
  void carry(Packet& packet, const Route& route, std::uint32_t bytes);
  /// How long `carry` takes on an empty network.
  [[nodiscard]] Picoseconds unloaded(const Route& route, std::uint32_t bytes) const;

  [[nodiscard]] std::size_t routers() const { return links_.size() / 4; }
  [[nodiscard]] std::size_t router(Tile tile) const {
    const int number = tile.y * grid_.columns + tile.x;
    return static_cast<std::size_t>(number);
  }
  /// Of the links that carried anything.
  [[nodiscard]] std::vector<LinkUsage> usage() const;

 private:
  [[nodiscard]] Leg leg(int distance, int size, mpb::Direction forward, mpb::Direction wish) const;
  [[nodiscard]] Route one_way_route(Tile from, Tile to, bool forward) const;
  [[nodiscard]] Tile neighbour(Tile tile, mpb::Direction direction) const;

  mpb::Topology::Kind topology_;
  GridSize grid_;
  bool takes_wishes_;
  Width width_;
  std::uint32_t header_;
  Picoseconds entry_;
  Picoseconds hop_;
  Picoseconds exit_;
  std::vector<Resource> links_;  ///< By direction, then by the router that they leave.
};

/// East 0, west 1, south 2, north 3.
constexpr std::size_t index_of(mpb::Direction direction) {
  return static_cast<std::size_t>(direction) - 1;
}

}  // namespace tilecast::emulator
