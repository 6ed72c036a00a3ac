#include "collectives/executor/replay_cache.hpp"

#include <memory>

#include "tests/catch.hpp"
#include "tests/collectives/algorithms/test_team.hpp"

namespace tilecast::collectives {
namespace {

/// In each of four steps, a core receives one byte from as many cores as the problem has bytes.
constexpr Schedule wide{
    .shape_function = [](const Problem&,
                         const Parameters&) { return Shape{.steps = 4, .longest = 1}; },
    .step_function =
        [](const Problem& problem, const Parameters&, int, std::size_t, Step& step) {
          for (std::size_t byte = 0; byte < problem.bytes; ++byte) {
            step.receive({static_cast<int>(byte) + 1}, {Buffer::output, byte, 1});
          }
        },
    .parameters = {.chunk = 1}};

struct Caller {
  /// True if the call was replayed. Otherwise it is recorded, if that seems worth while.
  bool call(std::size_t width) {
    const Problem problem = team.problem(Op::gather, width, 0, 1);
    const ReplayKey key{Signature(problem), width};
    if (cache->find(key) != nullptr) return true;
    if (cache->worth_recording(key)) {
      iterator->begin(wide, problem, buffers, 0);
      cache->record(key, *iterator);
    }
    return false;
  }

  TestTeam team{64, 8};
  std::array<std::byte, 64> data{};
  Buffers buffers{.output = data.data()};
  ChunkIterator::Steps steps;
  std::unique_ptr<ChunkIterator> iterator = std::make_unique<ChunkIterator>(steps);
  std::unique_ptr<ReplayCache> cache = std::make_unique<ReplayCache>();
};

TEST_CASE("a short call is replayed from its second time on") {
  Caller caller;
  CHECK_FALSE(caller.call(2));
  CHECK_FALSE(caller.call(3));
  CHECK(caller.call(2));
  CHECK(caller.call(3));
}

TEST_CASE("a call that does not fit soon stops evicting the others") {
  // The first does not fit at all, and the second not beside the other call.
  for (const std::size_t width : {56, 45}) {
    CAPTURE(width);
    Caller caller;
    int replayed = 0;
    for (int round = 0; round < 10; ++round) {
      replayed += caller.call(5) ? 1 : 0;
      caller.call(width);
    }
    CHECK(replayed == 7);
  }
}

}  // namespace
}  // namespace tilecast::collectives
