// The shared-memory port on threads: data and flags, sleeping and waking, locks, and what a
// deadlock looks like from outside.
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include "mpb/shm/deadlock_detector.hpp"
#include "rma/access/access.hpp"
#include "tests/catch.hpp"
#include "tests/mpb/shm/threads.hpp"

namespace tilecast::mpb::shm {
namespace {

using namespace std::chrono_literals;
using tests::run_on_threads;

std::string failure_of(int cores, const std::function<void(Port&)>& body) {
  try {
    run_on_threads(cores, body);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "";
}

[[noreturn]] void throw_failure(const std::string& message) { throw std::runtime_error(message); }

void await_stage(const SharedState& shared_state, int core, SleepStage stage) {
  while (stage_of(shared_state.state(core).futex) != stage) std::this_thread::sleep_for(1ms);
}

TEST_CASE("data arrives before its signal, round a ring whose cores pause at random") {
  const int cores = GENERATE(1, 2, 7, 70);
  constexpr std::uint64_t laps = 40;
  std::vector<std::uint64_t> sums(static_cast<std::size_t>(cores));
  run_on_threads(cores, [&](Port& port) {
    std::mt19937 random(static_cast<unsigned>(port.core()));
    const int before = (port.core() + cores - 1) % cores;
    std::array<std::uint64_t, 100> block{};
    auto* const bytes = reinterpret_cast<std::byte*>(block.data());
    for (std::uint64_t lap = 1; lap <= laps; ++lap) {
      const std::uint64_t needed = port.core() == 0 ? lap - 1 : lap;
      rma::wait(port, {{before, 0}, needed});
      port.move({.from_address = {before, 67}, .to_private = bytes, .bytes = sizeof block});
      for (std::uint64_t& word : block) ++word;
      if (random() % (10 * sums.size()) == 0) std::this_thread::sleep_for(4ms);
      port.move({.from_private = bytes,
                 .to_address = {port.core(), 67},
                 .bytes = sizeof block,
                 .then = {{port.core(), 0}, lap}});
    }
    sums[static_cast<std::size_t>(port.core())] = std::reduce(block.begin(), block.end());
  });
  // Each core adds one to each word in each lap.
  for (std::size_t core = 0; core < sums.size(); ++core) {
    CHECK(sums[core] == 100 * ((laps - 1) * sums.size() + core + 1));
  }
}

TEST_CASE("a write wakes those sleepers whose wait it ends, and no other") {
  // 40 watches are more than a core can publish.
  const std::uint32_t watch_count = GENERATE(1U, 3U, 40U);
  const SharedState shared_state = SharedState::create({.cores = 70, .mpb_bytes = 8192});
  std::vector<Watch> watches;
  for (std::uint32_t line = 0; line < watch_count; ++line) watches.push_back({{5, line * 64}, 2});
  const Address last = watches.back().flag;

  Woken woken;
  std::thread woken_waiter(
      [&] { woken = Port(shared_state, 69, throw_failure).wait_any(watches); });
  std::thread other_waiter([&] {
    Port port(shared_state, 1, throw_failure);
    rma::wait(port, {last, 3});
  });
  await_stage(shared_state, 69, SleepStage::blocked);
  await_stage(shared_state, 1, SleepStage::blocked);
  const std::uint32_t other_word = shared_state.state(1).futex;

  Port writer(shared_state, 0, throw_failure);
  writer.write_flag({last, 2});
  CHECK(stage_of(shared_state.state(69).futex) == SleepStage::awake);
  CHECK(shared_state.state(1).futex == other_word);
  writer.write_flag({last, 3});
  CHECK(stage_of(shared_state.state(1).futex) == SleepStage::awake);
  woken_waiter.join();
  other_waiter.join();
  CHECK(woken.index == watch_count - 1);
  CHECK(shared_state.sleeper_count() == 0);
}

TEST_CASE("a flag of one byte wakes its own sleeper, and leaves its neighbours") {
  const SharedState shared_state = SharedState::create({.cores = 2});
  std::thread sleeper([&] {
    Port port(shared_state, 1, throw_failure);
    rma::wait(port, {{1, 13}, 4, Until::bits_set});
  });
  await_stage(shared_state, 1, SleepStage::blocked);
  Port writer(shared_state, 0, throw_failure);
  writer.write_flag_byte({1, 12}, std::byte{4});
  writer.write_flag_byte({1, 13}, std::byte{3});
  CHECK(stage_of(shared_state.state(1).futex) == SleepStage::blocked);
  writer.write_flag_byte({1, 13}, std::byte{7});
  CHECK(stage_of(shared_state.state(1).futex) == SleepStage::awake);
  sleeper.join();
  CHECK(writer.read_flag({1, 8}) == 0x0704'0000'0000);
}

TEST_CASE("a sleeper notices a write that missed it, and is not taken for deadlocked") {
  const SharedState shared_state = SharedState::create({.cores = 1});
  std::thread sleeper([&] {
    Port port(shared_state, 0, throw_failure);
    rma::wait(port, {{0, 0}, 1});
  });
  await_stage(shared_state, 0, SleepStage::blocked);
  CHECK(DeadlockDetector(shared_state).deadlocked());
  shared_state.flag({0, 0}).store(1);
  CHECK_FALSE(DeadlockDetector(shared_state).deadlocked());
  sleeper.join();
}

TEST_CASE("a lock admits one core at a time") {
  int total = 0;
  run_on_threads(5, [&](Port& port) {
    for (int turn = 0; turn < 200; ++turn) {
      port.lock(3);
      if (port.try_lock(3)) port.fail("took a lock twice");
      const int before = total;
      if (turn % 100 == 0) std::this_thread::sleep_for(4ms);
      total = before + 1;
      port.unlock(3);
    }
  });
  CHECK(total == 1000);
}

TEST_CASE("reports name the core, its outermost call and what it waits for") {
  const Call outer = {.kind = CallKind::collective,
                      .name = "barrier",
                      .where = {"a/b.cc", 12},
                      .team = 1,
                      .team_size = 4};
  const Call inner = {.name = "get"};
  CHECK(failure_of(2, [&](Port& port) {
          port.enter(outer);
          port.enter(inner);
          if (port.core() == 1) port.fail("no good");
        }) == "core 1 in barrier (b.cc:12): no good");

  CHECK(failure_of(4,
                   [&](Port& port) {
                     if (port.core() == 0) port.lock(2);
                     if (port.core() == 0) return port.write_flag({{1, 64}, 1});
                     if (port.core() == 1) rma::wait(port, {{1, 64}, 1});
                     if (port.core() == 1) port.lock(2);
                     if (port.core() == 2) port.enter(outer);
                     rma::wait(port, {{3, 128}, 1});
                   }) ==
        "deadlock\n"
        "  core 0 has exited\n"
        "  core 1 waits for lock 2, held by core 0\n"
        "  core 2 waits in barrier (b.cc:12) for cores 0-1, 3, which have not come\n"
        "  core 3 waits for the flag at byte 128 of its own MPB");
}

TEST_CASE("a second process sees the same job, and a core joins once") {
  const SharedState first = SharedState::create(
      {.cores = 2, .mpb_bytes = 4096, .processors = 6, .tiles = {{0, 0}, {2, 1}}});
  const SharedState second = SharedState::adopt(dup(first.segment().descriptor()), nullptr);
  CHECK(second.chip().mpb_bytes == 4096);
  CHECK(second.chip().processors == 6);
  CHECK(second.chip().tiles[1] == Tile{2, 1});
  CHECK(second.chip().topology.columns == 3);

  Port one(first, 0, throw_failure);
  Port other(second, 1, throw_failure);
  one.write_flag({{1, 4032}, 7});
  CHECK(other.read_flag({1, 4032}) == 7);
  CHECK_THROWS_WITH(Port(second, 0, throw_failure),
                    "core 0: an earlier program has been this core already");

  *first.segment().data() ^= std::byte{1};
  CHECK_THROWS_WITH(SharedState::adopt(dup(first.segment().descriptor()), nullptr),
                    "the program was built against another version of tilecast than its "
                    "launcher; rebuild it");
}

TEST_CASE("a segment is private and reserved at once, and its extension only on demand") {
  constexpr std::size_t mib = std::size_t{1} << 20;
  const base::Segment segment = base::Segment::create(4 * mib);
  const auto status = [&segment] {
    struct stat found = {};
    fstat(segment.descriptor(), &found);
    return found;
  };
  CHECK((status().st_mode & 0777) == 0600);
  CHECK(status().st_nlink == 0);
  CHECK(status().st_blocks * 512 == 4 * mib);

  std::byte* const extension = segment.extension(2 * mib);
  CHECK(status().st_blocks * 512 == 6 * mib);
  extension[5] = std::byte{9};
  CHECK(segment.extension(4 * mib) == extension);
  CHECK(base::Segment::adopt(dup(segment.descriptor())).extension(6)[5] == std::byte{9});
  CHECK(segment.data()[5] == std::byte{0});
  CHECK(segment.extension(base::Segment::extension_capacity + 1) == nullptr);
}

}  // namespace
}  // namespace tilecast::mpb::shm
