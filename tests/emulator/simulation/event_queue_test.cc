// The event queue against a sorted set.
#include "emulator/events/event_queue.hpp"

#include <cstdint>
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
    Handler(RandomEvents& its_run, std::uint64_t its_priority)
        : run(its_run), priority(its_priority) {}

    void handle_event() override {
      run.wrong += *run.expected.begin() == std::pair(run.events.now(), priority) ? 0 : 1;
      run.expected.erase(run.expected.begin());
      if (--run.left > 0) schedule_next();
    }
    void schedule_next() {
      // Whole nanoseconds make ties. The delays fall within a bucket, within the wheel, and far
      // beyond it.
      const Picoseconds unit = run.random() % 2 == 0 ? 1 : 1000;
      const Picoseconds delay = unit * (run.random() % (1U << run.random() % run.widest));
      run.events.schedule(*this, run.events.now() + delay, priority);
      run.expected.emplace(run.events.now() + delay, priority);
    }

    RandomEvents& run;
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
    RandomEvents run{widest};
    std::deque<RandomEvents::Handler> handlers;
    for (int priority = 0; priority < count; ++priority)
      handlers.emplace_back(run, priority).schedule_next();
    run.events.run();
    CHECK(run.wrong == 0);
    CHECK(run.left <= 0);
    CHECK(run.expected.empty());
  }
}

}  // namespace
}  // namespace tilecast::tests
