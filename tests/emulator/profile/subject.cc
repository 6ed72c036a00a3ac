// Programs whose profiles are known beforehand. The first argument names one.
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "tilecast/tilecast.hpp"

namespace {

using tilecast::Team;

bool native = false;

/// A unit is 100,000 cycles, or natively 20 ms.
void work(Team& world, int units) {
  world.compute(100'000 * static_cast<std::uint64_t>(units));
  if (native) std::this_thread::sleep_for(std::chrono::milliseconds(20 * units));
}

/// Core r works r + 1 units in each of three rounds.
void uneven(Team& world) {
  const auto all = world.region("all");
  for (int round = 0; round < 3; ++round) {
    {
      const auto phase = world.region("work");
      work(world, world.rank() + 1);
    }
    const auto phase = world.region("sum");
    static_cast<void>(world.allreduce(1, tilecast::sum));  // the sum
  }
}

/// The critical path runs through `first` on core 1 and `second` on core 2. Core 0 works longer
/// than either, in `aside`, and is done before it is needed.
template <class Pass, class Take>
void relay(Team& world, Pass pass, Take take) {
  if (world.rank() == 2) take(1);
  if (world.rank() < 3) {
    const auto phase = world.region(
        std::vector{"aside", "first", "second"}.at(static_cast<std::size_t>(world.rank())));
    work(world, world.rank() == 0 ? 5 : world.rank() + 2);
  }
  if (world.rank() == 1) pass(2);
  world.barrier();
}

void by_message(Team& world) {
  std::vector<int> data(1);
  relay(world, [&](int to) { world.send(data, to); }, [&](int from) { world.recv(data, from); });
}

void by_atomic(Team& world) {
  auto word = world.share<long>(1);
  relay(
      world, [&](int to) { static_cast<void>(word.fetch_add(0, 1, to)); },
      [&](int /*from*/) { word.wait_until(0, [](long value) { return value == 1; }); });
}

void by_lock(Team& world) {
  auto lock = world.lock_of(0);
  if (world.rank() == 1) lock.lock();
  world.barrier();
  relay(
      world, [&](int /*to*/) { lock.unlock(); },
      [&](int /*from*/) {
        lock.lock();
        lock.unlock();
      });
}

// NOLINTNEXTLINE(misc-no-recursion)
void descend(Team& world, int levels) {
  const auto level = world.region("level");
  world.compute(1000);
  if (levels > 1) descend(world, levels - 1);
}

void names(Team& world) {
  static const auto lasting = world.region("a\"b\\c\x1b[2J\xc3\xa9\xff{}");
  descend(world, 100);
  for (int step = 0; step < 1000; ++step) {
    const auto phase = world.region("step " + std::to_string(step));
  }
}

void sites(Team& world) {
  for (int line = 1; line <= 2000; ++line) world.barrier({}, {"made up.cc", line});
}

void composite(Team& world) {
  const std::vector ranks = {0, 1, 2, 3};
  const Team team = world.subteam(ranks);
  tilecast::Grid<1> ring(world, {.periodic = {true}});
  const std::vector<int> sent(2);
  std::vector<int> received(2);
  ring.exchange(sent, received);
}

void vanish(Team& world) {
  world.barrier();
  if (world.rank() == 1) _exit(0);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(Team&)> programs = {
      {"uneven", uneven},       {"by_message", by_message}, {"by_atomic", by_atomic},
      {"by_lock", by_lock},     {"names", names},           {"sites", sites},
      {"composite", composite}, {"vanish", vanish}};
  native = argc > 2;
  return tilecast::run([&](Team& world) { programs.at(argv[1])(world); });
}
