// Arrays in remote memory, on every kind of port.
#include <algorithm>
#include <array>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "tests/catch.hpp"
#include "tests/lib/cxx/jobs.hpp"

namespace tilecast::tests {
namespace {

using Catch::Matchers::Contains;

TEST_CASE("a shared array starts as zeros, and takes puts and gets far longer than an MPB") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    for (const std::size_t length : {1U, 8U, 33U, 100'001U, 33U}) {
      const auto array = world.share<std::uint8_t>(length + 4);
      std::vector<std::uint8_t> got(array.size(), 1);
      array.get(got, after(world));
      expect(got == std::vector<std::uint8_t>(array.size()));
      world.barrier();

      array.slice(3, length).put(pattern(length, world.rank()), after(world));
      world.barrier();
      std::ranges::copy(pattern(length, before(world)), got.begin() + 3);
      expect(std::ranges::equal(array.local(), got));
      got.resize(length);
      array.slice(3, length).start_get(got, after(world)).wait();
      expect(got == pattern(length, world.rank()));
    }
  }));
}

TEST_CASE("strided moves, and moves from the MPB or another array, reach a shared array") {
  REQUIRE_NOTHROW(run_everywhere(2, [](Team& world) {
    const auto buffer = world.allocate<int>(3);
    const auto first = world.share<int>(6);
    const auto second = world.share<int>(6);
    buffer.put(std::array{1, 2, 3 + world.rank()}, world.rank());
    first.put(buffer, after(world), {.blocks = 3, .target = 2});
    world.barrier();
    const Request put = second.start_put(first, after(world));
    world.quiet();
    world.barrier();
    expect(std::ranges::equal(second.local(), std::array{1, 0, 2, 0, 3 + world.rank(), 0}));
  }));
}

template <class T>
void check_atomics(Team& world) {
  const auto words = world.share<T>(3);
  const int rank = after(world);
  expect(words.exchange(1, 12, rank) == 0);
  expect(words.fetch_and(1, 10, rank) == 12);
  expect(words.fetch_or(1, 3, rank) == 8);
  expect(words.fetch_xor(1, 6, rank) == 11);
  expect(words.compare_exchange(1, 12, 99, rank) == 13);
  expect(words.compare_exchange(1, 13, 5, rank) == 13);
  expect(words.fetch_add(1, -7, rank) == 5);
  expect(words.compare_exchange(1, -2, -3, rank) == -2);
  world.barrier();
  expect(std::ranges::equal(words.local(), std::array<T, 3>{0, -3, 0}));
}

TEST_CASE("each atomic returns the old value, and leaves the neighbouring elements alone") {
  REQUIRE_NOTHROW(run_everywhere(2, check_atomics<std::int32_t>));
  REQUIRE_NOTHROW(run_everywhere(2, check_atomics<std::int64_t>));
}

TEST_CASE("a counter that all cores add to at once loses nothing") {
  REQUIRE_NOTHROW(run_everywhere(7, [](Team& world) {
    const auto count = world.share<int>(2);
    const auto total = world.share<double>(1);
    for (int turn = 0; turn < 50; ++turn) {
      dawdle(world, turn);
      total.fetch_add(0, 0.5, 0);
      count.fetch_add(1, 1, 0);
    }
    if (world.rank() != 0) return;
    expect(count.wait_until(1, [](int seen) { return seen >= 350; }) == 350);
    expect(total.local()[0] == 175);
  }));
}

TEST_CASE("an atomic works while the program holds the lock of its rank") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    const auto count = world.share<long>(1);
    Lock lock = world.lock_of(0);
    for (int turn = 0; turn < 10; ++turn) {
      count.fetch_add(0, 1, 0);
      const std::scoped_lock held(lock);
      count.fetch_add(0, 1, 0);
    }
    world.barrier();
    expect(count.fetch_add(0, 0, 0) == 60);
  }));
}

TEST_CASE("puts and atomics complete while their target computes") {
  constexpr std::uint64_t long_enough = 100'000'000;
  for (const char* chip : {"scc", "wormhole"}) {
    REQUIRE_NOTHROW(run_job({.chip = chip}, 2, [](Team& world) {
      const auto array = world.share<long>(1000);
      if (world.rank() == 1) return world.compute(long_enough);
      const Duration start = world.now();
      array.put(std::vector<long>(1000, 4), 1);
      expect(array.fetch_add(999, 1, 1) == 4);
      expect(world.now() - start < std::chrono::milliseconds(1));
    }));
  }
}

TEST_CASE("teams whose members have allocated differently find a common place") {
  REQUIRE_NOTHROW(run_everywhere(4, [](Team& world) {
    Team half = world.split(world.rank() / 2);
    std::optional early = half.share<char>(world.rank() < 2 ? 100 : 5000);
    const auto kept = half.share<int>(world.rank() < 2 ? 3000 : 10);
    std::ranges::fill(kept.local(), 7);
    early.reset();
    const auto all = world.share<int>(50);
    all.put(std::vector<int>(50, world.rank()), after(world));
    world.barrier();
    expect(std::ranges::count(all.local(), before(world)) == 50);
    expect(std::ranges::count(kept.local(), 7) == std::ssize(kept));
  }));
}

TEST_CASE("a misuse of a shared array names the call and the values") {
  CHECK_THAT(failure_of(2, [](Team& world) { world.share<long>(4).fetch_add(4, 1, 0); }),
             Contains("in fetch_add") && Contains("element 4 lies outside an array of 4"));
  CHECK_THAT(failure_of(2, [](Team& world) { world.share<long>(4).exchange(0, 1, 2); }),
             Contains("rank 2 is outside"));
  CHECK_THAT(failure_of(2, [](Team& world) { (void)world.share<char>(world.rank() + 1); }),
             Contains("different sizes, from 1 to 2"));
  CHECK_THAT(failure_of(2, [](Team& world) { (void)world.share<char>(SIZE_MAX); }),
             Contains("in share") && Contains("do not fit in remote memory"));
  const Body waits_for_ever = [](Team& world) {
    world.share<int>(1).wait_until(0, [](int seen) { return seen > 0; });
  };
  for (const Machine& machine : machines()) {
    CHECK_THROWS_WITH(run_job(machine, 2, waits_for_ever),
                      Contains("wait_until") && Contains("a write to its remote memory"));
  }
}

}  // namespace
}  // namespace tilecast::tests
