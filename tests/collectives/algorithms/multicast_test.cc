// Multicasts and posted signals share a team's lines with every other collective.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <numeric>
#include <random>
#include <string>
#include <tilecast/simulate.hpp>
#include <tilecast/tilecast.hpp>
#include <vector>

#include "tests/catch.hpp"

namespace tilecast {
namespace {

using Catch::Matchers::Contains;

constexpr Options by_multicast{.algorithm = "multicast"};

/// All members draw the same calls. Returns how many left wrong data.
int run_mixture(Team& team, unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](int end) {
    return static_cast<int>(random() % static_cast<unsigned>(end));
  };
  int wrong = 0;
  for (int call = 0; call < 60; ++call) {
    if (below(team.size()) == team.rank()) team.compute(5000);
    const int root = below(team.size());
    std::vector<int> expected(static_cast<std::size_t>(1 + below(below(2) == 0 ? 8 : 3000)));
    std::iota(expected.begin(), expected.end(), call);
    std::vector<int> data = team.rank() == root ? expected : std::vector<int>(expected.size());
    switch (below(8)) {
      case 0:
        team.barrier(by_multicast);
        team.broadcast(data, root, {.algorithm = "tree"});
        break;
      case 1:
        team.barrier({.algorithm = "recursive-multiplying"});
        team.allreduce(data, sum);
        break;
      case 2:
        team.broadcast(data, root, {.algorithm = "binomial"});
        team.barrier();
        break;
      case 3:
        team.async().broadcast(data, root, by_multicast).wait();
        break;
      case 4:
        team.broadcast(data, root,
                       {.algorithm = "multicast:chunk=" + std::to_string(16 << below(5))});
        break;
      default:
        team.broadcast(data, root, by_multicast);
    }
    wrong += data == expected ? 0 : 1;
  }
  return wrong;
}

TEST_CASE("multicasts of any length and root mix with other collectives, and get no finding") {
  const std::string mpb = GENERATE("1K", "4K", "128K");
  const int cores = GENERATE(2, 11);
  const std::string model = cores == 2 ? "flit" : "packet";
  int wrong = 0;
  simulate("wormhole", cores,
           [&](Team& world) { wrong += run_mixture(world, static_cast<unsigned>(cores)); },
           {.set = {"mpb=" + mpb, "network.model=" + model}, .seed = 5, .check = true});
  CHECK(wrong == 0);
}

TEST_CASE("a multicast's root does not wait for a member that has yet to begin the call") {
  Duration waited{};
  simulate("wormhole", 8, [&](Team& world) {
    for (int call = 0; call < 40; ++call) {
      std::vector<int> data(5000);
      if (world.rank() == 7) world.compute(1'000'000);
      if (world.rank() == 0) world.compute(call == 0 ? 0 : 1'000'000);
      const Duration start = world.now();
      world.broadcast(data, 0, {.algorithm = "multicast:chunk=8K"});
      if (world.rank() == 0) waited = std::max(waited, world.now() - start);
    }
  });
  CHECK(waited < std::chrono::microseconds(100));
}

TEST_CASE("the rows of a chip multicast side by side, as messages and then on borrowed lines") {
  int wrong = 0;
  simulate("wormhole", 24,
           [&](Team& world) {
             Team row = world.split(world.rank() / 8);
             wrong += run_mixture(row, static_cast<unsigned>(world.rank() / 8));
           },
           {.check = true});
  CHECK(wrong == 0);
}

TEST_CASE("a team whose rectangle holds other cores does not multicast") {
  const auto every_other = [](const Options& options) {
    return [options](Team& world) {
      Team team = world.split(world.rank() % 2);
      for (int call = 0; call < 8; ++call) {
        std::vector<int> data(2000, world.rank());
        team.broadcast(data, 0, options);
        CHECK(std::ranges::count(data, world.rank() % 2) == 2000);
      }
    };
  };
  simulate("wormhole", 16, every_other({}), {.check = true});
  CHECK_THROWS_WITH(simulate("wormhole", 16, every_other(by_multicast)),
                    Contains("holds no other core"));
  CHECK_THROWS_WITH(simulate("mesh", 4, [](Team& world) { world.barrier(by_multicast); }),
                    Contains("needs a chip with DMA, multicast and atomics"));
}

}  // namespace
}  // namespace tilecast
