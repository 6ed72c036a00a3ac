// Awkward data, through the public interface.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <complex>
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

/// Blocks in falling order of rank with gaps between them, which hold -1.
struct Spread {
  template <class Count>
  Spread(int size, std::size_t gap, Count count_of) : counts(size), displacements(size) {
    for (int rank = size; rank-- > 0; length += counts[rank] + gap) {
      counts[rank] = count_of(rank);
      displacements[rank] = length;
    }
  }

  /// In remote memory, so that long calls are zero-copy.
  template <class Value>
  [[nodiscard]] vector<int> filled(Value value_of) const {
    vector<int> data(length, -1);
    for (int rank = 0; rank < std::ssize(counts); ++rank) {
      std::fill_n(data.begin() + displacements[rank], counts[rank], value_of(rank));
    }
    return data;
  }

  std::vector<std::size_t> counts;
  std::vector<std::size_t> displacements;
  std::size_t length = 0;
};

template <class Calls, class Finish>
void use_displacements(Team& world, Calls calls, std::size_t scale, Finish finish) {
  const int own = world.rank();
  const auto count_of = [scale](int rank) { return rank % 3 * scale; };
  const auto nothing = [](int /*rank*/) { return 0; };
  const Spread spread(world.size(), own + 1, count_of);
  const vector<int> all = spread.filled([](int rank) { return rank + 100; });
  const vector<int> block(count_of(own), own + 100);
  const int root = world.size() - 1;
  const std::vector<std::size_t> none;
  const auto& counts = own == root ? spread.counts : none;
  const auto& displacements = own == root ? spread.displacements : none;

  vector<int> got(block.size());
  finish([&] { return calls.scatterv(all, counts, displacements, got, root); });
  expect(got == block);
  got = spread.filled(nothing);
  finish([&] { return calls.gatherv(block, got, counts, displacements, root); });
  expect(own != root || got == all);
  got = spread.filled(nothing);
  finish([&] { return calls.allgatherv(block, got, spread.counts, spread.displacements); });
  expect(got == all);

  vector<int> packed(std::reduce(counts.begin(), counts.end()));
  finish([&] { return calls.gatherv(block, packed, spread.counts, root); });
  got.assign(block.size(), 0);
  finish([&] { return calls.scatterv(packed, spread.counts, got, root); });
  expect(got == block);

  const Spread leaving(world.size(), 2, [&](int to) { return count_of(2 * own + to); });
  const Spread arriving(world.size(), own, [&](int from) { return count_of(2 * from + own); });
  const vector<int> sent = leaving.filled([own](int to) { return 10 * own + to; });
  got = arriving.filled(nothing);
  finish([&] {
    return calls.alltoallv(sent, leaving.counts, leaving.displacements, got, arriving.counts,
                           arriving.displacements);
  });
  expect(got == arriving.filled([own](int from) { return 10 * from + own; }));
}

TEST_CASE("blocks may lie anywhere, and only the root needs their counts") {
  const Body body = [](Team& world) {
    for (const std::size_t scale : {0, 1, 9000}) {
      use_displacements<Team&>(world, world, scale, [](auto call) { call(); });
      use_displacements(world, world.async(), scale, [&](auto call) {
        // Beginning waits for nobody: the others begin only when they hear from rank 0.
        int word = 0;
        if (world.rank() > 0) world.recv(word, world.rank() - 1);
        const Request request = call();
        if (world.rank() + 1 < world.size()) world.send(word, world.rank() + 1);
        expect(world.allreduce(1, sum) == world.size());
      });
    }
  };
  REQUIRE_NOTHROW(run_everywhere(1, body));
  REQUIRE_NOTHROW(run_everywhere(5, body));
  REQUIRE_NOTHROW(run_job({.chip = "wormhole", .mpb_bytes = 64 << 10}, 6, body));
  REQUIRE_NOTHROW(run_job({.chip = "mesh", .offload = true}, 4, body));
  for (const char* algorithm : {"ring", "pipelined-ring:k=2", "multilink-bucket", "direct"}) {
    CHECK_NOTHROW(
        run_job({.chip = "scc", .algorithms = std::string("allgatherv=") + algorithm}, 4, body));
  }
}

TEST_CASE("some members may block in a call with counts and others not, even if it is empty") {
  const Body body = [](Team& world) {
    Team copy = world.duplicate();
    for (Team* team : {&world, &copy}) {
      for (int round = 0; round < 12; ++round) {
        const std::size_t scale = round % 4 == 3 ? 2 : 0;
        if (team->rank() == round % 3) {
          use_displacements<Team&>(*team, *team, scale, [](auto call) { call(); });
        } else {
          use_displacements(*team, team->async(), scale, [](auto call) { call().wait(); });
        }
        expect(team->allreduce(round, sum) == 3 * round);
      }
    }
  };
  REQUIRE_NOTHROW(run_everywhere(3, body));
  REQUIRE_NOTHROW(run_job({.chip = "mesh", .offload = true}, 3, body));
}

TEST_CASE("with the same counts on every core, a gatherv needs no word from its root") {
  REQUIRE_NOTHROW(run_job({.chip = "scc"}, 2, [](Team& world) {
    std::array<int, 2> all{};
    int word = world.rank() + 5;
    if (world.rank() == 0) world.recv(all[0], 1);
    world.gatherv(word, all, std::vector<std::size_t>{1, 1}, 0);
    if (world.rank() == 1) world.send(word, 0);
    expect(world.rank() == 1 || all == std::array{5, 6});
  }));
}

TEMPLATE_TEST_CASE("complex numbers have a sum and a product", "", float, double, long double) {
  using Number = std::complex<TestType>;
  REQUIRE_NOTHROW(run_everywhere(4, [](Team& world) {
    const Number own(static_cast<TestType>(world.rank()), 1);
    expect(world.allreduce(own, sum) == Number(6, 4));
    // i (1 + i) (2 + i) (3 + i) = (-1 + i) (5 + 5i) = -10
    std::vector<Number> many(101, own);
    world.allreduce(many, prod);
    expect(many == std::vector<Number>(101, -10));
    const std::array prefixes = {Number(0, 1), Number(-1, 1), Number(-3, 1), Number(-10, 0)};
    expect(world.scan(own, prod) == prefixes[world.rank()]);
  }));
  STATIC_REQUIRE_FALSE(detail::combines<std::remove_cv_t<decltype(max)>, Number>);
}

}  // namespace
}  // namespace tilecast::tests
