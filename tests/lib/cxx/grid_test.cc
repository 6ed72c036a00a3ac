// Cartesian grids.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "tests/catch.hpp"
#include "tests/lib/cxx/jobs.hpp"

namespace tilecast::tests {
namespace {

using Catch::Contains;

/// The most hops between two neighbours. It also checks that each rank has a place of its own.
template <std::size_t dimensions>
int longest_edge(const Team& team, const Grid<dimensions>& grid) {
  expect(grid.rank_at(grid.coordinates()) == team.rank());
  int longest = 0;
  for (int rank = 0; rank < team.size(); ++rank) {
    expect(grid.rank_at(grid.coordinates(rank)) == rank);
    for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
      std::array<int, dimensions> next = grid.coordinates(rank);
      expect(next[dimension] >= 0 && next[dimension] < grid.extents()[dimension]);
      const bool at_edge = ++next[dimension] == grid.extents()[dimension];
      const int above = grid.rank_at(next);
      expect(at_edge == (above == null_rank));
      if (rank == team.rank()) expect(grid.shift(static_cast<int>(dimension)).to == above);
      if (at_edge) continue;
      const Tile one = team.tile(rank);
      const Tile other = team.tile(above);
      longest = std::max(longest, std::abs(one.x - other.x) + std::abs(one.y - other.y));
    }
  }
  return longest;
}

TEST_CASE("a grid follows the mesh") {
  // The SCC has 6 by 4 tiles of two cores.
  REQUIRE_NOTHROW(run_job({.chip = "scc"}, 48, [](Team& world) {
    if (world.rank() % 13 != 0) return;
    expect(Grid<2>(world).extents() == std::array{8, 6});
    expect(Grid<3>(world).extents() == std::array{4, 4, 3});
    expect(Grid<3>(world, {.extents = {0, 2, 0}}).extents() == std::array{6, 2, 4});
    expect(longest_edge(world, Grid<1>(world)) == 1);
    expect(longest_edge(world, Grid<2>(world)) == 1);
    expect(longest_edge(world, Grid<2>(world, {.extents = {12, 4}})) == 1);
    expect(longest_edge(world, Grid<3>(world, {.extents = {6, 2, 4}})) == 1);
    expect(longest_edge(world, Grid<3>(world)) <= 3);
  }));
}

TEST_CASE("every team has a grid") {
  for (const int cores : {1, 7, 12, 30}) {
    CHECK_NOTHROW(run_job({.chip = "scc"}, cores, [](Team& world) {
      const Team scattered = world.split(0, {.key = world.rank() * 5 % 7});
      if (world.rank() != 0) return;
      longest_edge(world, Grid<2>(world));
      longest_edge(world, Grid<4>(world));
      longest_edge(scattered, Grid<3>(scattered));
    }));
  }
}

TEST_CASE("neighbours exchange halos") {
  for (const int cores : {1, 2, 6}) {
    CHECK_NOTHROW(run_everywhere(cores, [](Team& world) {
      int unrelated = 0;
      Request wildcard = world.async().recv(unrelated, any_rank, {.tag = any_tag});
      for (const bool wraps : {false, true}) {
        Grid<2> grid(world, {.periodic = {wraps, true}});
        const auto [row, column] = grid.coordinates();
        const std::array neighbours = {
            grid.rank_at({row - 1, column}), grid.rank_at({row + 1, column}),
            grid.rank_at({row, column - 1}), grid.rank_at({row, column + 1})};
        expect((neighbours[0] == null_rank) == (!wraps && row == 0));
        expect(grid.shift(0).from == neighbours[0] && grid.shift(1, -1).to == neighbours[2]);

        std::array<int, 4> sent{};
        std::array<int, 4> expected{};
        for (int side = 0; side < 4; ++side) {
          sent[side] = 4 * world.rank() + side;
          expected[side] = neighbours[side] == null_rank ? -1 : 4 * neighbours[side] + (side ^ 1);
        }
        std::array got = {-1, -1, -1, -1};
        grid.exchange(sent, got);
        expect(got == expected);

        const std::vector<int> long_edge(3000, sent[2]);
        std::vector<int> long_halo(3000);
        std::vector<int> other_halo(3000);
        got.fill(-1);
        grid.exchange({{sent[0], got[0]},
                       {sent[1], got[1]},
                       {long_edge, long_halo},
                       {long_edge, other_halo}});
        expect(got[0] == expected[0] && got[1] == expected[1]);
        expect(long_halo == std::vector(3000, 4 * neighbours[2] + 2));
        expect(other_halo == std::vector(3000, 4 * neighbours[3] + 2));
      }
      expect(wildcard.cancel());
    }));
  }
}

TEST_CASE("a grid refuses wrong arguments") {
  CHECK_THAT(failure_of(6, [](Team& t) { Grid<2>(t, {.extents = {4, 0}}); }),
             Contains("in Grid (") && Contains("a team of 6 cannot form a grid of 4 by 0"));
  CHECK_THAT(failure_of(6, [](Team& t) { Grid<2>(t, {.extents = {1, 3}}); }), Contains("1 by 3"));
  CHECK_THAT(failure_of(2, [](Team& t) { (void)Grid<2>(t).shift(2); }),
             Contains("dimension 2 is outside the grid's, 0 to 1"));
  CHECK_THAT(failure_of(2, [](Team& t) { (void)Grid<2>(t).coordinates(2); }),
             Contains("rank 2 is outside"));
  std::array<int, 4> four{};
  std::array<int, 2> two{};
  CHECK_THAT(failure_of(2, [&](Team& t) { Grid<1>(t).exchange(four, two); }),
             Contains("both need 2 blocks of one length"));
  CHECK_THAT(failure_of(2, [&](Team& t) { Grid<1>(t).exchange(four, four); }),
             Contains("overlaps"));
  CHECK_THAT(failure_of(2,
                        [](Team& t) {
                          const Grid<1> grid(t.split(0));
                          (void)grid.shift(0);
                        }),
             Contains("the Grid has outlived its Team"));
}

}  // namespace
}  // namespace tilecast::tests
