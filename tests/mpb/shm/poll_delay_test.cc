#include "mpb/shm/poll_delay.hpp"

#include <random>

#include "tests/catch.hpp"

namespace tilecast::tests {
namespace {

/// Waits for replies that each take `reply()` cycles, where a poll takes four. Returns the hits.
template <class Reply>
int wait_for(mpb::shm::PollDelay& delay, int replies, Reply reply) {
  int hits = 0;
  for (; replies > 0; --replies) {
    const int polls = (reply() - delay.delay() + 3) / 4;
    hits += polls <= 0 ? 1 : 0;
    if (polls <= 0) {
      delay.hit();
    } else if (polls < 256) {
      delay.missed(polls);
    } else {
      delay.missed_widely();
    }
  }
  return hits;
}

TEST_CASE("a core learns when regular replies come, and forgets it when they stop") {
  mpb::shm::PollDelay delay;
  wait_for(delay, 200, [] { return 400; });
  CHECK(wait_for(delay, 1000, [] { return 400; }) > 750);
  CHECK(delay.delay() <= 410);

  wait_for(delay, 50, [] { return 100'000; });
  CHECK(delay.delay() == 0);
}

TEST_CASE("replies that come at random, or are there already, make no core late") {
  std::mt19937 random(1);
  for (const unsigned spread : {1U, 1000U, 5000U}) {
    CAPTURE(spread);
    mpb::shm::PollDelay delay;
    wait_for(delay, 5000, [&] { return static_cast<int>(random() % spread); });
    CHECK(delay.delay() < 60);
  }
}

}  // namespace
}  // namespace tilecast::tests
