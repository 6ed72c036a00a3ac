// Routes on 6 x 4 routers, against cases worked out by hand.
#include "mpb/topology/topology.hpp"

#include <cstddef>
#include <string>
#include <vector>

#include "tests/catch.hpp"

namespace tilecast::mpb {
namespace {

using enum Direction;

constexpr Topology mesh{Topology::Kind::mesh, 6, 4, true};
constexpr Topology torus{Topology::Kind::torus, 6, 4, true};
constexpr Topology one_way{Topology::Kind::one_way_torus, 6, 4, true};

/// A letter for each hop, such as "EES".
std::string spell(const Route& route) {
  std::string hops;
  for (const Segment& segment : route) {
    hops.append(static_cast<std::size_t>(segment.hops), "EWSN"[index_of(segment.direction)]);
  }
  return hops;
}

std::vector<std::size_t> links_of(const Topology& topology, const Route& route) {
  std::vector<std::size_t> links;
  for (const Segment& segment : route) {
    topology.for_each_link(segment, [&](std::size_t link) { links.push_back(link); });
  }
  return links;
}

TEST_CASE("a mesh routes along the row first, unless the hint leads towards the target") {
  CHECK(spell(mesh.route({0, 0}, {5, 3})) == "EEEEESSS");
  CHECK(spell(mesh.route({4, 3}, {2, 2})) == "WWN");
  CHECK(spell(mesh.route({4, 3}, {2, 2}, north)) == "NWW");
  CHECK(spell(mesh.route({4, 3}, {2, 2}, south)) == "WWN");
  CHECK(mesh.route({1, 0}, {1, 2}).size() == 1);
  CHECK(mesh.route({1, 2}, {1, 2}).size() == 0);
}

TEST_CASE("a torus takes the shorter direction, unless a hint that it follows says otherwise") {
  CHECK(spell(torus.route({0, 0}, {5, 3})) == "WN");
  CHECK(spell(torus.route({4, 3}, {1, 1})) == "EEESS");  // Both are ties.
  CHECK(spell(torus.route({0, 0}, {5, 3}, east)) == "EEEEEN");
  CHECK(spell(torus.route({0, 0}, {5, 3}, south)) == "SSSW");
  CHECK(spell(Topology{Topology::Kind::torus, 6, 4, false}.route({0, 0}, {5, 3}, east)) == "WN");
}

TEST_CASE("a one-way torus keeps a route on one network") {
  CHECK(spell(one_way.route({0, 0}, {1, 3})) == "ESSS");  // The other network needs 1 + 5 hops.
  CHECK(spell(one_way.route({0, 0}, {5, 3})) == "NW");
  CHECK(spell(one_way.route({0, 0}, {1, 3}, west)) == "NWWWWW");
}

TEST_CASE("a reply takes the opposite hint, or on a one-way torus completes the circle") {
  CHECK(spell(mesh.round_trip({0, 0}, {2, 1}).back) == "WWN");
  CHECK(spell(torus.round_trip({0, 0}, {5, 3}, south).back) == "NNNE");
  CHECK(spell(one_way.round_trip({0, 0}, {1, 3}).back) == "EEEEES");
  CHECK(spell(one_way.round_trip({0, 0}, {5, 0}).back) == "WWWWW");
}

TEST_CASE("in shared memory another cache is one hop away, and another node two") {
  constexpr Topology host{.columns = 4, .rows = 2};
  CHECK(host.route({1, 0}, {1, 0}).hops() == 0);
  CHECK(host.route({0, 0}, {1, 0}).hops() == 1);
  CHECK(host.route({0, 0}, {3, 1}).hops() == 2);
}

TEST_CASE("links are numbered by direction and router, and wrap at the edges") {
  // With 24 routers, the links east begin at 0, west at 24, south at 48 and north at 72.
  CHECK(torus.link_numbers() == 96);
  CHECK(links_of(torus, torus.route({5, 3}, {1, 1})) == std::vector<std::size_t>{23, 18, 67, 49});
  CHECK(links_of(torus, torus.route({0, 0}, {4, 2}, north)) ==
        std::vector<std::size_t>{72, 90, 36, 41});
  CHECK(torus.neighbour({5, 3}, east) == Tile{0, 3});
  CHECK(torus.neighbour({2, 0}, north, 3) == Tile{2, 1});
}

}  // namespace
}  // namespace tilecast::mpb
