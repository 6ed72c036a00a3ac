#include "emulator/kernel/event_queue.hpp"

#include <deque>
#include <random>
#include <set>

#include "tests/catch.hpp"

namespace tilecast::tests {
namespace {

using emulator::EventQueue;
using mpb::Picoseconds;

/// Agents that schedule themselves at random, beside a sorted set of the same events.
struct Race {
  struct Runner final : emulator::Agent {
    Runner(Race& its_race, std::uint64_t its_rank) : race(its_race), rank(its_rank) {}

    void act() override {
      race.wrong += *race.expected.begin() == std::pair(race.events.now(), rank) ? 0 : 1;
      race.expected.erase(race.expected.begin());
      if (--race.left > 0) go_on();
    }
    void go_on() {
      // Whole nanoseconds make ties. The delays fall within a period, the wheel, and far beyond.
      const Picoseconds unit = race.dice() % 2 == 0 ? 1 : 1000;
      const Picoseconds delay = unit * (race.dice() % (1U << race.dice() % race.widest));
      race.events.schedule(*this, race.events.now() + delay, rank);
      race.expected.emplace(race.events.now() + delay, rank);
    }

    Race& race;
    std::uint64_t rank;
  };

  unsigned widest;
  std::mt19937 dice{widest};
  int left = 20000;
  int wrong = 0;
  EventQueue events = {};
  std::set<std::pair<Picoseconds, std::uint64_t>> expected = {};
};

TEST_CASE("events come in order of time and rank, however near or far they are") {
  for (const auto& [count, widest] : {std::pair(1, 24U), {3, 14U}, {40, 20U}, {500, 4U}}) {
    CAPTURE(count, widest);
    Race race{widest};
    std::deque<Race::Runner> runners;
    for (int rank = 0; rank < count; ++rank) runners.emplace_back(race, rank).go_on();
    race.events.run();
    CHECK(race.wrong == 0);
    CHECK(race.left <= 0);
    CHECK(race.expected.empty());
  }
}

}  // namespace
}  // namespace tilecast::tests
