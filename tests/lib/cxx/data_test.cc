// Awkward data, through the public interface.
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <mutex>
#include <numeric>
#include <set>
#include <vector>

#include "tests/catch.hpp"
#include "tests/lib/cxx/jobs.hpp"

namespace tilecast::tests {
namespace {

using Ints = std::vector<int>;

TEST_CASE("empty and null ranges leave the flags in step") {
  REQUIRE_NOTHROW(run_everywhere(5, [](Team& world) {
    const std::span<int> none;
    for (int root = 0; root < 5; ++root) {
      world.broadcast(none, root);
      world.allreduce(Ints{}, sum);
      world.gather(none, none, root);
      world.async().alltoall(none).wait();
      world.sendrecv(none, (world.rank() + 1) % 5, none, (world.rank() + 4) % 5);
      expect(world.allreduce(root, sum) == 5 * root);
    }
  }));
}

TEST_CASE("nobody leaves a barrier early, whichever core is late") {
  for (const int cores : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 47, 48}) {
    for (const Machine& machine : machines()) {
      std::atomic<int> arrived = 0;
      CHECK_NOTHROW(run_job(machine, cores, [&](Team& world) {
        for (int late = 0; late < cores; ++late) {
          if (world.rank() == late) world.compute(1'000'000);
          (void)world.now();
          ++arrived;
          world.barrier();
          expect(arrived >= (late + 1) * cores);
        }
      }));
    }
  }
}

/// The distinct results, over all cores and several runs with different delays.
std::set<std::vector<double>> sums_on(const Machine& machine, const Options& options) {
  std::set<std::vector<double>> results;
  std::mutex mutex;
  run_job(machine, 11, [&](Team& world) {
    for (int run = 0; run < 4; ++run) {
      std::vector<double> data(600);
      for (std::size_t i = 0; i < data.size(); ++i) {
        data[i] = std::array{1e16, 1.0, -1e16, 0.3}.at((i + world.rank()) % 4);
      }
      dawdle(world, run);
      world.allreduce(data, sum, options);
      const std::scoped_lock lock(mutex);
      results.insert(data);
    }
  });
  return results;
}

TEST_CASE("a sum that is sensitive to order has the same bits on every core and in every run") {
  std::set<std::vector<double>> fixed;
  for (const Machine& machine : machines()) {
    CHECK(sums_on(machine, {}).size() == 1);
    fixed.merge(sums_on(machine, {.fixed_order = true}));
  }
  REQUIRE(fixed.size() == 1);
  // Aligned pairs: each four cancel to (1e16 + 1) + (-1e16 + 0.3) = 0, and so do the last three.
  CHECK(fixed.begin()->at(0) == 0.0);
  // From 0.3 on: (0.3 + 1e16) + (1 - 1e16) = 0 twice, and then (0.3 + 1e16) + 1.
  CHECK(fixed.begin()->at(3) == 1e16);
}

TEST_CASE("NaN wins, -0 is below +0, and extremes are exact, at each core in turn") {
  REQUIRE_NOTHROW(run_everywhere(7, [](Team& world) {
    using Limits = std::numeric_limits<std::uint64_t>;
    for (int odd = 0; odd < 7; ++odd) {
      const bool mine = world.rank() == odd;
      expect(std::isnan(world.allreduce(mine ? std::nan("") : 1.0, min)));
      expect(std::isnan(world.allreduce(mine ? std::nanf("") : 1.0F, max)));
      expect(std::signbit(world.allreduce(mine ? -0.0 : 0.0, min)));
      expect(!std::signbit(world.allreduce(mine ? 0.0 : -0.0, max)));
      expect(world.allreduce(Limits::max() - (mine ? 0 : 1), max) == Limits::max());
      expect(world.allreduce(Located{mine ? -1.5 : 2.0, world.rank()}, min_loc).index == odd);
    }
  }));
}

TEST_CASE("an operator that does not commute sees ranks in order") {
  struct Run {
    int first;
    int last;
  };
  REQUIRE_NOTHROW(run_everywhere(13, [](Team& world) {
    const auto join = [](Run left, Run right) {
      return left.last + 1 == right.first ? Run{left.first, right.last} : Run{-9, -9};
    };
    const Run own{world.rank(), world.rank()};
    expect(world.allreduce(own, join).last == 12);
    expect(world.reduce(own, join, 5).last == (world.rank() == 5 ? 12 : world.rank()));
    expect(world.scan(own, join).first == 0);
    std::array<Run, 1> before{own};
    world.exclusive_scan(before, join);
    expect(before[0].first == 0 && before[0].last == std::max(world.rank() - 1, 0));
  }));
}

TEST_CASE("each core may have a count of its own") {
  REQUIRE_NOTHROW(run_everywhere(4, [](Team& world) {
    const std::array<std::size_t, 4> counts{3, 0, 900, 1};
    const Ints own(counts.at(world.rank()), world.rank());
    Ints expected(904, 2);
    expected[0] = expected[1] = expected[2] = 0;
    expected[903] = 3;

    Ints all(904);
    world.allgatherv(own, all, counts);
    expect(all == expected);
    Ints back(own.size(), -1);
    world.scatterv(all, counts, back, 1);
    expect(back == own);
    Ints gathered(world.rank() == 3 ? 904 : 0);
    world.async().gatherv(own, gathered, counts, 3).wait();
    expect(world.rank() != 3 || gathered == expected);

    // Rank r sends counts[r] copies of its rank to everyone.
    const Ints copies(4 * own.size(), world.rank());
    Ints got(904);
    world.alltoallv(copies, std::vector<std::size_t>(4, own.size()), got, counts);
    expect(got == expected);
  }));
}

TEST_CASE("rows and columns follow the mesh") {
  CHECK_NOTHROW(run_job({.chip = "scc"}, 48, [](Team& world) {
    // Core 2(6y + x) + z sits on tile (x, y).
    const Tile tile = world.tile();
    expect(tile == Tile{world.rank() / 2 % 6, world.rank() / 12});
    Team row = world.row();
    Team column = world.column();
    expect(row.size() == 12 && row.rank() == world.rank() % 12 && column.size() == 8);
    expect(row.allreduce(world.rank(), min) == 12 * tile.y);
    expect(column.allreduce(world.rank(), max) == 37 + (2 * tile.x));
  }));
}

TEST_CASE("a vector longer than the scratch space is reduced in segments") {
  CHECK_NOTHROW(run_job({.mpb_bytes = 256U << 10U}, 4, [](Team& world) {
    Team team = world.split(0);
    Ints data(700'001);
    std::iota(data.begin(), data.end(), 0);
    team.reduce(data, sum, 3, {.algorithm = "fnomial:f=2"});
    const int factor = team.rank() == 3 ? 4 : 1;
    for (int i = 0; i < 700'001; ++i) expect(data[i] == factor * i);
  }));
}

}  // namespace
}  // namespace tilecast::tests
