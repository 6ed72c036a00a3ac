// The event queue against a sorted set.
#include "emulator/kernel/event_queue.hpp"

#include <deque>
#include <random>
#include <set>

#include "tests/catch.hpp"

namespace tilecast::tests {
namespace {

using emulator::EventQueue;
using mpb::Picoseconds;

/// Handlers that schedule themselves at random, beside a sorted set of the same events.
struct RandomEvents {
  struct Handler final : emulator::EventHandler {
    Handler(RandomEvents& its_test, std::uint64_t its_priority)
        : test(its_test), priority(its_priority) {}

    void handle_event() override {
      test.wrong += *test.expected.begin() == std::pair(test.events.now(), priority) ? 0 : 1;
      test.expected.erase(test.expected.begin());
      if (--test.left > 0) schedule_next();
    }
    void schedule_next() {
      // Whole nanoseconds make ties. The delays fall within a bucket, within the wheel, and far
      // beyond it.
      const Picoseconds unit = test.random() % 2 == 0 ? 1 : 1000;
      const Picoseconds delay = unit * (test.random() % (1U << test.random() % test.widest));
      test.events.schedule(*this, test.events.now() + delay, priority);
      test.expected.emplace(test.events.now() + delay, priority);
    }

    RandomEvents& test;
    std::uint64_t priority;
  };

  unsigned widest;
  std::mt19937 random{widest};
  int left = 20000;
  int wrong = 0;
  EventQueue events = {};
  std::set<std::pair<Picoseconds, std::uint64_t>> expected = {};
};

TEST_CASE("events come in order of time and priority, however near or far they are") {
  for (const auto& [count, widest] : {std::pair(1, 24U), {3, 14U}, {40, 20U}, {500, 4U}}) {
    CAPTURE(count, widest);
    RandomEvents test{widest};
    std::deque<RandomEvents::Handler> handlers;
    for (int priority = 0; priority < count; ++priority)
      handlers.emplace_back(test, priority).schedule_next();
    test.events.run();
    CHECK(test.wrong == 0);
    CHECK(test.left <= 0);
    CHECK(test.expected.empty());
  }
}

}  // namespace
}  // namespace tilecast::tests
