#include <cstdint>
#include <vector>

#include "tests/catch.hpp"
#include "tests/lib/cxx/jobs.hpp"
#include "tests/lib/cxx/mixture.hpp"

namespace tilecast::tests {
namespace {

TEST_CASE("back-to-back collectives and sends deliver every byte") {
  for (const int cores : {1, 2, 3, 7, 12, 48}) {
    const Mixture mixture{
        .seed = static_cast<std::uint64_t>(cores), .calls = cores < 48 ? 250 : 40, .teams = false};
    CHECK_NOTHROW(run_everywhere(cores, [&](Team& world) { run_mixture(world, mixture); }));
  }
}

TEST_CASE("so do random sequences on teams that overlap") {
  for (const int cores : {2, 5, 8, 13}) {
    const Mixture mixture{.seed = 100U + cores, .calls = 250};
    CHECK_NOTHROW(run_everywhere(cores, [&](Team& world) { run_mixture(world, mixture); }));
  }
}

TEST_CASE("so they do on an offload engine") {
  CHECK_NOTHROW(run_job({.chip = "mesh", .offload = true}, 9,
                        [](Team& world) { run_mixture(world, {.calls = 200}); }));
}

TEST_CASE("collectives and sends work with nothing to borrow") {
  CHECK_NOTHROW(run_everywhere(6, [](Team& world) {
    const auto all = world.allocate<char>(world.mpb_available());
    const std::vector<char> mine(all.size(), static_cast<char>(world.rank()));
    all.put(mine, world.rank());
    run_mixture(world, {.calls = 60, .longest = 300, .teams = false});
    std::vector<char> kept(all.size());
    all.get(kept, world.rank());
    expect(kept == mine);
  }));
}

TEST_CASE("counters pass their wrap, while one flag lies idle") {
  for (Machine machine : machines()) {
    for (const std::uint64_t below : {3U, 200U}) {
      CAPTURE(machine.name(), below);
      machine.first_count = 0 - below;
      CHECK_NOTHROW(run_job(machine, 5, [](Team& world) {
        Flag idle = world.flag();
        Flag busy = world.flag();
        for (int round = 0; round < 8; ++round) {
          expect(!busy.test());
          world.barrier();
          busy.signal((world.rank() + 1) % 5);
          busy.wait();
        }
        run_mixture(world, {.calls = 100, .longest = 1000});
        expect(!idle.test());
      }));
    }
  }
}

}  // namespace
}  // namespace tilecast::tests
