#include "mpb/shm/poll_delay.hpp"

#include <random>

#include "tests/catch.hpp"

namespace tilecast::tests {
namespace {

/// Waits for answers that each take `answer()` cycles, where a poll takes four. Returns the hits.
template <class Answer>
int wait_for(mpb::shm::PollDelay& hold_off, int answers, Answer answer) {
  int hits = 0;
  for (; answers > 0; --answers) {
    const int polls = (answer() - hold_off.delay() + 3) / 4;
    hits += polls <= 0 ? 1 : 0;
    if (polls <= 0) {
      hold_off.hit();
    } else if (polls < 256) {
      hold_off.missed(polls);
    } else {
      hold_off.missed_by_far();
    }
  }
  return hits;
}

TEST_CASE("a core learns when regular answers come, and forgets it when they stop") {
  mpb::shm::PollDelay hold_off;
  wait_for(hold_off, 200, [] { return 400; });
  CHECK(wait_for(hold_off, 1000, [] { return 400; }) > 750);
  CHECK(hold_off.delay() <= 410);

  wait_for(hold_off, 50, [] { return 100'000; });
  CHECK(hold_off.delay() == 0);
}

TEST_CASE("answers that come at random, or are there already, make no core late") {
  std::mt19937 dice(1);  // NOLINT(bugprone-random-generator-seed): a test repeats.
  for (const unsigned spread : {1U, 1000U, 5000U}) {
    CAPTURE(spread);
    mpb::shm::PollDelay hold_off;
    wait_for(hold_off, 5000, [&] { return static_cast<int>(dice() % spread); });
    CHECK(hold_off.delay() < 60);
  }
}

}  // namespace
}  // namespace tilecast::tests
