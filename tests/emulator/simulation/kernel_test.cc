// What the simulation kernel promises beside its timing: order, noise, locks, failures and
// determinism.
#include <algorithm>
#include <array>
#include <cstdint>
#include <set>

#include "bench/validate/measurements.hpp"
#include "emulator/hosts/job_segment.hpp"
#include "tests/catch.hpp"
#include "tests/emulator/simulation/trial.hpp"
#include "tilecast/simulate.hpp"
#include "tilecast/tilecast.hpp"

namespace tilecast::tests {
namespace {

using Catch::Contains;

TEST_CASE("the chip that a core's process sees points nowhere into its launcher") {
  const emulator::Job job{emulator::Floorplan(emulator::load_chip("scc"), 4)};
  const mpb::Chip own = job.floorplan.chip();
  const auto segment = emulator::JobSegment::create(job, false, false);
  const mpb::Chip seen = segment.port_config().chip;
  CHECK(own.controllers.size() == 4);
  CHECK(std::ranges::equal(seen.controllers, own.controllers));
  CHECK(seen.controllers.data() != own.controllers.data());
  CHECK(std::ranges::equal(seen.tiles, own.tiles));
  CHECK(seen.tiles.data() != own.tiles.data());
}

/// The status and the message.
std::string failure_of(const std::function<int(Team&)>& function, int cores = 8) {
  try {
    simulate("scc", cores, function);
  } catch (const SimulationError& error) {
    return std::to_string(error.status()) + ' ' + error.what();
  }
  return "none";
}

int mixed_collectives(Team& world) {
  std::vector<double> values(700, world.rank());
  world.allreduce(values, sum);
  world.broadcast(values, world.size() - 1);
  world.barrier();
  return values.back() == world.size() * (world.size() - 1) / 2.0 ? 0 : 1;
}

TEST_CASE("the presets match their published measurements") {
  for (const bench::MeasurementSet& series : bench::published_measurements()) {
    const emulator::Description chip = emulator::load_chip(series.chip);
    double sum = 0;
    for (const bench::Measurement& point : series.measurements) {
      const double error = std::abs(point.emulate(chip) / point.measured - 1);
      CAPTURE(series.chip, point.what);
      CHECK(error < 0.10);
      sum += error;
    }
    CHECK(sum / series.measurements.size() < 0.05);
  }
}

TEST_CASE("a job takes the same cycles every time, and other cycles with each seed") {
  const std::string chip = GENERATE("scc", "wormhole", "epiphany", "torus");
  std::set<std::uint64_t> counts;
  for (const std::optional<std::uint64_t> seed : {std::optional<std::uint64_t>(), {0}, {1}}) {
    const Timing timing = simulate(chip, 13, mixed_collectives, {.seed = seed});
    CHECK(simulate(chip, 13, mixed_collectives, {.seed = seed}).time == timing.time);
    counts.insert(timing.cycles);
  }
  CHECK(counts.size() == 3);
}

TEST_CASE("any mixture of a chip's parts runs the library") {
  const auto [chip, set] = GENERATE(table<std::string, std::vector<std::string>>({
      {"scc", {"dma.ports=2", "offload.issue_factor=2"}},
      {"scc", {"l2.size=0", "topology=torus"}},
      {"scc", {"l1.size=0", "l2.size=0", "line=64"}},
      {"mesh", {"dma.ports=0", "cores_per_tile=3"}},
      {"mesh", {"grid=1x9", "dma.ports=3", "l1.size=3K", "l1.ways=3"}},
      {"torus", {"grid=2x4", "topology=one-way-torus", "network.hop_cycles=0", "mpb=2K"}},
      {"mesh", {"dead_tiles=1,0", "dead_links=1,1:2,1"}},
      {"blackhole", {"network.choice=1", "dead_links=2,2:3,2"}},
      {"epiphany", {}},
  }));
  std::vector<std::string> settings = set;
  settings.emplace_back(GENERATE("network.model=packet", "network.model=flit"));
  CAPTURE(chip, settings);
  CHECK_NOTHROW(simulate(chip, 7, mixed_collectives, {.set = settings, .seed = 3}));
}

class EventLog : public emulator::Observer {
 public:
  void entered(emulator::ActorTime at, const mpb::Call& call) override { add(at, call.name); }
  void move_began(emulator::ActorTime at, emulator::Serial, const emulator::MoveInfo&,
                  std::span<const std::byte>) override {
    add(at, "move");
  }
  void move_returned(emulator::ActorTime at, emulator::Serial) override { add(at, "returned"); }
  void flag_landing(emulator::ActorTime at, emulator::Serial, mpb::Signal) override {
    add(at, "lands");
  }
  void flag_read(emulator::ActorTime at, mpb::Address, std::span<const std::byte>,
                 Picoseconds) override {
    add(at, "read");
  }
  void core_ended(emulator::ActorTime at) override { add(at, "ends"); }

  std::string text;

 private:
  void add(emulator::ActorTime at, const char* what) {
    text += std::to_string(at.time / cycle) + ':' + std::to_string(at.core) + ' ' + what + ", ";
  }
};

TEST_CASE("an observer is notified of all cores in order of virtual time") {
  emulator::Observers observers;
  observers.push_back(std::make_unique<EventLog>());
  const auto signal = [](Port& port) {
    if (port.core() == 1) return static_cast<void>(wait_for(port, {1, 512}));
    port.compute(100);
    port.enter({.name = "put"});
    port.move({.from_address = {0, 0}, .to_address = {1, 0}, .bytes = 256, .then = {{1, 512}, 1}});
    port.leave();
  };
  run_on_fibers(Trial{"mesh", {}, "0,0:1,0"}.job(), signal, observers);
  // The signal's 2 flits follow the data's 16 over one hop.
  CHECK(static_cast<EventLog&>(*observers[0]).text ==
        "100:0 put, 100:0 move, 170:0 lands, 170:1 read, 173:0 returned, 173:0 ends, 175:1 ends, ");
}

TEST_CASE("noise interrupts each core once in each period, at a time of its own") {
  const emulator::Noise noise = emulator::parse_noise("1ms:50us");
  const emulator::Statistics statistics =
      Trial{.chip = "mesh", .cores = 16, .conditions = {.noise = noise}}.run(
          [](Port& port) { port.compute(95'000'000); });
  for (const emulator::Times& core : statistics.cores) {
    CHECK(core.computing == 95'000'000 * cycle);
    CHECK(core.interrupted == Approx(5'000'000 * cycle).margin(50'000 * cycle));
  }

  // Work in small steps meets the same interruptions as work in one.
  std::set<Picoseconds> first_hits;
  for (int core = 0; core < 16; ++core) {
    const emulator::Interruptions interruptions(noise, 0, core);
    Picoseconds time = 0;
    Picoseconds steps = 0;
    for (; time == steps * 1000 * cycle; ++steps) time = interruptions.finish(time, 1000 * cycle);
    CHECK(time == interruptions.finish(0, steps * 1000 * cycle));
    first_hits.insert(steps);
  }
  CHECK(first_hits.size() > 12);

  for (const char* wrong :
       {"", "1ms", "1:2", "1ms:1ms", "1ms:-5us", "1h:1s", "nanms:1us", "1e9s:1s", "1ms:1us,",
        "1ms:1us+", ",1ms:1us", "1ms:1us+1s", "1ms:1us,1s:2s", "1s:999.9ms+1s:999.9ms",
        "1s:1ns,1s:1ns,1s:1ns,1s:1ns,1s:1ns,1s:1ns,1s:1ns,1s:1ns,1s:1ns"}) {
    CHECK_THROWS_AS(emulator::parse_noise(wrong), std::invalid_argument);
  }
}

TEST_CASE("several kinds of noise each interrupt a core, in whatever order they are written") {
  constexpr Picoseconds microsecond = 1000 * cycle;
  const emulator::Noise noise = emulator::parse_noise("1ms:50us+1s:100ms");
  const emulator::Noise reversed = emulator::parse_noise("1e+3ms:100ms, 1ms:50us");
  const emulator::Interruptions interruptions(noise, 3, 5);
  // Of 10 s, the rare kind leaves 9, in which the frequent kind takes 9,000 times 50 us.
  constexpr Picoseconds step = 10 * microsecond;
  constexpr Picoseconds steps = 855'000;
  Picoseconds time = 0;
  int long_delays = 0;
  int short_delays = 0;
  for (Picoseconds done = 0; done < steps; ++done) {
    const Picoseconds delay = interruptions.finish(time, step) - time - step;
    long_delays += static_cast<int>(delay / (100'000 * microsecond));
    short_delays += static_cast<int>(delay % (100'000 * microsecond) / (50 * microsecond));
    time += step + delay;
  }
  CHECK(long_delays == Approx(10).margin(1));
  CHECK(short_delays == Approx(9000).margin(1));
  CHECK(time == interruptions.finish(0, steps * step));
  CHECK(time == emulator::Interruptions(reversed, 3, 5).finish(0, steps * step));
}

TEST_CASE("a lock keeps cores apart, and its next holder sees the flags of its last") {
  const std::string chip = GENERATE("scc", "wormhole");
  mpb::FlagValue total = 0;
  static_cast<void>(
      Trial{.chip = chip, .cores = 20, .conditions = {.perturb = true}}.run([&](Port& port) {
        for (int round = 0; round < 10; ++round) {
          if (round % 2 == 0 || !port.try_lock(0)) port.lock(0);
          port.write_flag({{19, 0}, port.read_flag({19, 0}) + 1});
          port.unlock(0);
        }
        port.align();
        total = port.read_flag({19, 0});
      }));
  CHECK(total == 200);
}

TEST_CASE("a core's flag writes land in order, and it reads its own") {
  std::array<mpb::FlagValue, 2> seen{};
  static_cast<void>(Trial{"mesh", {"grid=64x1"}, "0,0:63,0:62,0:1,0"}.run([&](Port& port) {
    if (port.core() == 0) {
      port.write_flag({{1, 0}, 1});
      port.write_flag({{3, 0}, 1});
      port.write_flag({{2, 0}, 1});
      seen[0] = port.read_flag({2, 0});
    } else if (port.core() == 3) {
      wait_for(port, {3, 0});
      seen[1] = port.read_flag({1, 0});
    }
  }));
  CHECK(seen == std::array<mpb::FlagValue, 2>{1, 1});
}

TEST_CASE("a store through a plain pointer has its place in virtual time") {
  std::vector<int> seen;
  const auto ends = Trial{"mesh", {}, "0,0:1,0:2,0"}.ends([&](Port& port) {
    if (port.core() == 0) {
      std::byte* const own = port.own_mpb();
      port.compute(1000);
      own[0] = *port.shared_memory(1) = std::byte{1};
    } else if (port.core() == 1) {
      wait_for(port, {0, 0});
    } else {
      const std::byte* const shared = port.shared_memory(64 << 20);
      for (int attempt = 0; attempt < 2; ++attempt) {
        port.compute(999);
        seen.push_back(static_cast<int>(*shared));
      }
      seen.push_back(port.shared_memory((66 << 20) + 1) == nullptr);
    }
  });
  CHECK(seen == std::vector{0, 1, 1});
  CHECK(ends[1] == (1000 + 20 + 30 + 2 + 1 + 2 + 2) * cycle);
}

TEST_CASE("a loop that polls the clock or a flag advances time") {
  const auto ends = Trial{.chip = "mesh", .cores = 2}.ends([](Port& port) {
    if (port.core() == 0) {
      while (port.now() < 100'000 * cycle) {
      }
      port.write_flag({{1, 0}, 1});
    }
    while (port.read_flag({1, 0}) == 0) port.relax();
  });
  CHECK(ends[1] > 100'000 * cycle);
  CHECK(ends[1] < 102'000 * cycle);
}

TEST_CASE("a deadlock says who waits for what in which call") {
  const std::string report = failure_of([](Team& world) {
    auto flag = world.flag();
    if (world.rank() == 5) flag.wait();
    world.barrier();
    return 0;
  });
  CHECK_THAT(report,
             Catch::StartsWith("125 deadlock") && Contains("every core waits\n  core 5 waits in") &&
                 Contains("kernel_test.cc:") && Contains("of core 5's MPB to reach") &&
                 Contains("core 0 waits in barrier") && Contains("and cores 4, 6-7 in barrier"));
  CHECK_THAT(failure_of([](Team& world) {
               if (world.rank() != 2) world.barrier();
               return 0;
             }),
             Contains("core 2 has exited"));
  CHECK_THROWS_WITH((Trial{.chip = "scc", .cores = 2}.run([](Port& port) { port.lock(1); })),
                    Contains("core 1 waits for the lock of core 1, which core 0 holds"));
}

TEST_CASE("the first failure in virtual time becomes an exception") {
  CHECK(failure_of([](Team& world) {
          world.compute(100 - world.rank());
          return world.rank();
        }) == "7 core 7 exited with status 7");
  CHECK(failure_of([](Team&) -> int { throw std::runtime_error("no input"); }) ==
        "1 core 0: uncaught exception: no input");
  CHECK_THAT(failure_of([](Team& world) {
               world.compute(UINT64_MAX);
               return 0;
             }),
             Contains("virtual time ends"));
  const Trial two = {.chip = "scc", .cores = 2};
  CHECK_THROWS_WITH(two.run([](Port& port) { port.move(put(0, 2, 8)); }), Contains("no core 2"));
  CHECK_THROWS_WITH(two.run([](Port& port) { port.move(put(0, 1, 8193)); }),
                    Contains("outside an MPB"));
  CHECK_THROWS_WITH(two.run([](Port& port) { port.write_flag({{0, 8}, 1}); }),
                    Contains("starts a line"));
  CHECK_THROWS_WITH(simulate("scc", 2, mixed_collectives, {.offload = true}),
                    Contains("no offload engine"));
}

TEST_CASE("each core has its own exceptions, even if it waits while it handles one") {
  CHECK(failure_of([](Team& world) {
          try {
            try {
              throw world.rank();
            } catch (int) {
              world.barrier();
              throw;
            }
          } catch (int rank) {
            return rank == world.rank() ? 0 : 1;
          }
        }) == "none");
}

}  // namespace
}  // namespace tilecast::tests
