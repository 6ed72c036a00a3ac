// The small runtime on emulated chips that pull and that push, with plans from the command.
#include <array>
#include <functional>
#include <string>

#include "emulator/hosts/fibers.hpp"
#include "lib/cxx/calls/run_program.hpp"
#include "lib/small/runtime.hpp"
#include "tests/catch.hpp"
#include "tests/lib/small/all_collectives.hpp"

namespace tilecast::lib {
extern const CompiledPlans scc_plans;
extern const CompiledPlans epiphany_plans;
}  // namespace tilecast::lib

namespace tilecast::tests {
namespace {

using Catch::Contains;
using Body = std::function<void(Team&)>;

void run_small(const char* chip, const lib::CompiledPlans& plans, Body body, int cores = 6) {
  const emulator::Job job{emulator::Floorplan(emulator::load_chip(chip, {}), cores),
                          {.seed = 1, .perturb = true}};
  emulator::run_on_fibers(job, [&](emulator::Port& port) {
    std::array<std::byte, 2048> scratch{};
    lib::SmallRuntime runtime(port, scratch, plans);
    lib::run_program(runtime, detail::program_of(body));
  });
}

void on_scc(const Body& body) { run_small("scc", lib::scc_plans, body); }

TEST_CASE("compiled plans serve every root, every shorter call, and longer vectors") {
  const Body body = [](Team& world) {
    if (const char* failed = AllCollectives(world).run()) throw std::runtime_error(failed);
  };
  CHECK_NOTHROW(on_scc(body));
  CHECK_NOTHROW(run_small("epiphany", lib::epiphany_plans, body));
}

TEST_CASE("the program's lines come back once all later blocks have") {
  std::vector<std::size_t> free;
  on_scc([&](Team& world) {
    const auto look = [&] {
      if (world.rank() == 0) free.push_back(world.mpb_available());
    };
    std::optional first = world.allocate<char>(100);
    std::optional second = world.flag();
    look();
    first.reset();
    look();
    if (world.try_allocate<char>(865)) throw std::runtime_error("it cannot fit");
    second.reset();
    look();
  });
  // Of 1 KiB, the buffer takes four lines of 32 bytes and the flag one.
  CHECK(free == std::vector<std::size_t>{864, 864, 1024});
}

TEST_CASE("a call that no plan serves says what to export") {
  CHECK_THROWS_WITH(on_scc([](Team& world) {
                      std::vector<char> blocks(6 * 241);
                      world.allgather(blocks);
                    }),
                    Contains("export plans for allgather=241"));
  CHECK_THROWS_WITH(
      on_scc([](Team& world) { static_cast<void>(world.allreduce(1.0L, sum)); }),
      Contains("export plans for allreduce with an --element that is a multiple of 16"));
  CHECK_THROWS_WITH(
      on_scc([](Team& world) { static_cast<void>(world.allreduce(1, std::minus())); }),
      Contains("--order by-rank"));
  CHECK_THROWS_WITH(on_scc([](Team& world) { world.barrier({.algorithm = "tree"}); }),
                    Contains("not in the small configuration"));
}

TEST_CASE("plans for another chip are refused") {
  const Body nothing = [](Team& /*world*/) {};
  CHECK_THROWS_WITH(run_small("scc", lib::scc_plans, nothing, 7),
                    Contains("the plans have cores = 6, and the port has 7"));
  CHECK_THROWS_WITH(run_small("epiphany", lib::scc_plans, nothing),
                    Contains("the plans have mpb = 8192, and the port has 16384"));
}

}  // namespace
}  // namespace tilecast::tests
