// Calls that come again are replayed from a record. Nobody must be able to tell.
#include <cfenv>
#include <numeric>
#include <string>
#include <vector>

#include "tests/catch.hpp"
#include "tests/lib/cxx/jobs.hpp"

namespace tilecast::tests {
namespace {

/// When each core ends three rounds of a call. A call's own option keeps it from being recorded.
std::vector<Duration> ends_of(Machine machine, const std::string& op, const std::string& spec,
                              std::size_t count, bool recorded) {
  constexpr int cores = 11;
  machine.algorithms = op + '=' + spec;
  const Options options{.algorithm = recorded ? std::string_view() : spec};
  std::vector<Duration> ends(cores);
  run_job(machine, cores, [&](Team& world) {
    std::vector<int> data(count * (op == "alltoall" ? cores : 1));
    for (int round = 0; round < 3; ++round) {
      if (op == "barrier") world.barrier(options);
      if (op == "broadcast") world.broadcast(data, 2, options);
      if (op == "reduce") world.reduce(data, sum, 2, options);
      if (op == "allreduce") world.allreduce(data, sum, options);
      if (op == "alltoall") world.alltoall(data, options);
    }
    ends[world.rank()] = world.now();
  });
  return ends;
}

TEST_CASE("a replayed call takes the very cycles of a planned one") {
  const std::vector<std::pair<std::string, std::string>> calls = {
      {"barrier", "dissemination"}, {"broadcast", "tree:k=2,chunk=128"},
      {"reduce", "tree:k=3"},       {"allreduce", "recursive-doubling"},
      {"allreduce", "ring"},        {"alltoall", "pairwise"}};
  for (const Machine& machine : {Machine{.chip = "scc"}, Machine{.chip = "torus"}}) {
    for (const auto& [op, spec] : calls) {
      for (const std::size_t count : {2, 150}) {
        CAPTURE(machine.chip, op, spec, count);
        CHECK(ends_of(machine, op, spec, count, true) == ends_of(machine, op, spec, count, false));
      }
    }
  }
}

TEST_CASE("a seed delays a core that runs ahead just as it delays one that is checked") {
  const auto program = [](Team& world) {
    for (int round = 0; round < 5; ++round) expect(world.allreduce(1, sum) == world.size());
  };
  for (const char* chip : {"scc", "torus"}) {
    SimulateOptions options{.algorithms = {"allreduce=recursive-doubling"}, .seed = 3};
    const std::uint64_t cycles = simulate(chip, 6, program, options).cycles;
    options.check = true;
    CHECK(simulate(chip, 6, program, options).cycles == cycles);
  }
}

TEST_CASE("a replayed sum is rounded as its cores have asked") {
  for (const int rounding : {FE_TONEAREST, FE_UPWARD}) {
    CHECK_NOTHROW(run_job({.chip = "torus", .algorithms = "allreduce=recursive-doubling"}, 4,
                          [rounding](Team& world) {
                            std::fesetround(rounding);
                            const double total =
                                world.allreduce(world.rank() == 0 ? 1 : 0x1p-80, sum);
                            std::fesetround(FE_TONEAREST);
                            // The 1 takes part in two additions, and upwards each adds a unit in
                            // its last place.
                            expect(total == (rounding == FE_UPWARD ? 1 + 0x2p-52 : 1));
                          }));
  }
}

TEST_CASE("calls of one size may be in place or not, in any order") {
  CHECK_NOTHROW(run_everywhere(5, [](Team& world) {
    for (int round = 0; round < 12; ++round) {
      std::vector<int> both(10);
      const std::span<int> in = std::span(both).first(5);
      const std::span<int> out = round / 2 % 2 == 0 ? in : std::span(both).last(5);
      std::iota(in.begin(), in.end(), 100 * world.rank() + round);
      world.alltoall(in, out);
      for (int from = 0; from < 5; ++from) expect(out[from] == 100 * from + round + world.rank());
      std::iota(in.begin(), in.end(), round);
      world.scan(in, out, sum);
      for (int index = 0; index < 5; ++index)
        expect(out[index] == (world.rank() + 1) * (round + index));
    }
  }));
}

TEST_CASE("more kinds of call than there is room to record all stay right") {
  CHECK_NOTHROW(run_everywhere(7, [](Team& world) {
    for (int round = 0; round < 600; ++round) {
      std::vector<int> data(1 + round / 2 % 150, round + world.rank());
      world.allreduce(data, sum);
      expect(data == std::vector<int>(data.size(), 7 * round + 21));
    }
  }));
}

}  // namespace
}  // namespace tilecast::tests
