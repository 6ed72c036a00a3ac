#include <algorithm>
#include <array>
#include <cstdint>
#include <mutex>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "tests/catch.hpp"
#include "tests/lib/cxx/jobs.hpp"

namespace tilecast::tests {
namespace {

TEST_CASE("a put of any length and alignment arrives, and writes nothing else") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    auto inbox = world.allocate<std::uint8_t>(200);
    const std::vector<std::uint8_t> blank(200, 0xEE);
    for (const std::size_t first : {0U, 1U, 31U, 32U, 63U}) {
      for (const std::size_t length : {0U, 1U, 31U, 33U, 64U, 137U}) {
        inbox.put(blank, world.rank());
        world.barrier();
        inbox.slice(first, length).put(pattern(length, world.rank()), after(world));
        world.barrier();
        std::vector<std::uint8_t> expected = blank;
        std::ranges::copy(pattern(length, before(world)), expected.data() + first);
        std::vector<std::uint8_t> got(200);
        inbox.get(got, world.rank());
        expect(got == expected);
      }
    }
  }));
}

TEST_CASE("puts and gets go from MPB to MPB, blocking or not") {
  REQUIRE_NOTHROW(run_everywhere(4, [](Team& world) {
    auto first = world.allocate<int>(20);
    auto second = world.allocate<int>(20);
    auto third = world.allocate<int>(20);
    auto full = world.flag();
    std::vector<int> data(20, world.rank());
    first.put(data, world.rank());
    const Request put = second.start_put(first, after(world));
    full.signal(after(world));
    full.wait();
    world.barrier();
    second.get(third, before(world));
    third.start_get(data, world.rank()).wait();
    expect(data == std::vector<int>(20, (world.rank() + 2) % 4));
  }));
}

TEST_CASE("a strided put takes a column, and a strided get spreads it again") {
  REQUIRE_NOTHROW(run_everywhere(2, [](Team& world) {
    auto column = world.allocate<int>(6);
    std::array<int, 12> matrix{};
    std::iota(matrix.begin(), matrix.end(), 100 * world.rank());
    column.put(std::span(matrix).subspan(1), after(world),
               {.blocks = 3, .length = 2, .source = 4, .target = 2});
    world.barrier();
    std::array<int, 8> spread{};
    column.get(spread, after(world), {.blocks = 3, .length = 2, .source = 2, .target = 3});
    const int base = 100 * world.rank();
    expect(spread == std::array{base + 1, base + 2, 0, base + 5, base + 6, 0, base + 9, base + 10});
  }));
}

TEST_CASE("a flag counts signals, from one writer after another") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    auto flag = world.flag();
    expect(!flag.test());
    for (int writer = 0; writer < 3; ++writer) {
      world.barrier();
      if (world.rank() != writer) continue;
      flag.signal(0);
      flag.signal(0);
    }
    world.barrier();
    int signals = 0;
    while (flag.test()) ++signals;
    expect(signals == (world.rank() == 0 ? 6 : 0));
  }));
}

TEST_CASE("a lock makes increments exclusive") {
  REQUIRE_NOTHROW(run_everywhere(5, [](Team& world) {
    auto counter = world.allocate<int>(1);
    counter.put(0, world.rank());
    world.barrier();
    Lock lock = world.lock_of(2);
    int value = 0;
    for (int round = 0; round < 20; ++round) {
      const std::scoped_lock held(lock);
      counter.get(value, 0);
      dawdle(world, round);
      counter.put(value + 1, 0);
    }
    world.barrier();
    counter.get(value, 0);
    expect(value == 100);
  }));
}

TEST_CASE("the library keeps five lines of the SCC's MPB, at any core count") {
  for (const int cores : {1, 2, 48}) {
    std::size_t available = 0;
    run_job({.chip = "scc"}, cores, [&](Team& world) { available = world.mpb_available(); });
    CHECK(available == 8192 - (5 * 32));
  }
}

TEST_CASE("released lines come back, and a full MPB refuses more") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    const std::size_t all = world.mpb_available();
    {
      auto first = world.try_allocate<char>(640);
      auto rest = world.allocate<char>(all - 640);
      expect(world.mpb_available() == 0 && !world.try_flag() && !world.try_allocate<char>(1));
      expect(world.allocate<char>(0).size() == 0);
      first.reset();
      expect(world.mpb_available() == 640 && world.try_flag());
    }
    expect(world.mpb_available() == all);
  }));
}

TEST_CASE("old payload never passes for a signal") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    // Every word holds a tag that one of the coming transfers will use.
    for (std::uint64_t tag = 1; tag < 400; tag += 42) {
      {
        auto all = world.allocate<std::uint64_t>(world.mpb_available() / 8);
        all.put(std::vector<std::uint64_t>(all.size(), tag), world.rank());
      }
      expect(!world.flag().test());
      for (int root = 0; root < 9; ++root) {
        int value = world.rank() == root % 3 ? root + 1 : 0;
        dawdle(world, tag + root);
        world.broadcast(value, root % 3);
        expect(value == root + 1);
      }
    }
  }));
}

TEST_CASE("what an exception destroyed is released before the next collective") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    const std::size_t all = world.mpb_available();
    try {
      const auto buffer = world.allocate<int>(64);
      const Team team = world.split(0);
      if (world.rank() != 1) throw std::out_of_range("caught below");
    } catch (const std::out_of_range&) {
      expect(world.rank() != 1);
    }
    expect(world.allreduce(1, sum) == 3 && world.mpb_available() == all);
  }));
}

}  // namespace
}  // namespace tilecast::tests
