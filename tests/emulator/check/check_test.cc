// The library itself gets no finding, and code that breaks the chip's visibility rules does.
#include <array>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "collectives/planner/search.hpp"
#include "collectives/registry/registry.hpp"
#include "lib/cxx/calls/arguments.hpp"
#include "lib/start/emulated/simulate.hpp"
#include "tests/catch.hpp"
#include "tests/emulator/check/generator.hpp"
#include "tests/lib/cxx/jobs.hpp"
#include "tests/lib/cxx/mixture.hpp"
#include "tilecast/simulate.hpp"

namespace tilecast {
namespace {

using Catch::Contains;
using collectives::Op;
using emulator::Port;

struct Chip {
  std::string name;
  bool offload = false;
};

/// One that pulls, one that pushes by DMA, and one that pushes from its offload engines.
const std::array<Chip, 3> chips{{{"scc"}, {"epiphany"}, {"mesh", true}}};

void expect_no_finding(const Chip& chip, int cores, std::uint64_t seed, const tests::Body& body) {
  INFO(cores << " cores of " << chip.name << ", seed " << seed);
  CHECK_NOTHROW(
      simulate(chip.name, cores, body,
               {.set = {"mpb=8K"}, .seed = seed, .check = true, .offload = chip.offload}));
}

/// False if the algorithm does not apply. Other tests look at the data.
bool perform(Team& world, const collectives::Algorithm& algorithm, Op op, std::size_t bytes,
             int root) {
  detail::TeamState& team = state_of(world);
  std::vector<std::size_t> offsets;
  for (int rank = 0; has_counts(op) && rank <= world.size(); ++rank) {
    offsets.push_back(offsets.size() * bytes);
  }
  const collectives::Problem problem{.op = op,
                                     .group = &team.group,
                                     .root = is_rooted(op) ? root % world.size() : 0,
                                     .bytes = op == Op::barrier ? 0 : bytes,
                                     .element_bytes = sizeof(int),
                                     .offsets = offsets,
                                     .output_offsets = offsets};
  if (collectives::search({problem, team.backend->collectives().budget(team), {&algorithm}})
          .algorithm == nullptr) {
    return false;
  }
  std::vector<std::byte> input(bytes * static_cast<std::size_t>(world.size()));
  std::vector<std::byte> output(input.size());
  team.backend->collectives().perform(team,
                                      {.problem = problem,
                                       .input = op == Op::broadcast ? output.data() : input.data(),
                                       .output = output.data(),
                                       .combiner = lib::combiner_of(detail::describe<int>(sum)),
                                       .algorithm = algorithm.name});
  return true;
}

TEST_CASE("no algorithm gets a finding, back to back with other roots and sizes") {
  for (std::size_t number = 0; number < collectives::op_count; ++number) {
    const auto op = static_cast<Op>(number);
    for (const collectives::Algorithm* algorithm : collectives::builtin_registry.algorithms(op)) {
      INFO(collectives::op_name(op) << " by " << algorithm->name);
      int calls = 0;
      const auto body = [&](Team& world) {
        int root = 0;
        for (const std::size_t bytes : {4, 4, 200, 9000, 600, 9000, 4}) {
          calls += perform(world, *algorithm, op, bytes, root++ / 2 * 3) ? 1 : 0;
        }
      };
      for (const Chip& chip : chips) expect_no_finding(chip, 6, number, body);
      if (calls == 0) expect_no_finding({"torus"}, 16, number, body);
      if (calls == 0) expect_no_finding({"wormhole"}, 10, number, body);
      CHECK(calls > 0);
    }
  }
}

TEST_CASE("a mixture of collectives and messages on overlapping teams gets no finding") {
  for (const Chip& chip : chips) {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
      const auto body = [seed](Team& world) {
        tests::run_mixture(world, {.seed = seed, .calls = 60, .teams = seed != 1});
      };
      expect_no_finding(chip, 5 + static_cast<int>(seed), seed, body);
    }
  }
}

TEST_CASE("OC-Bcast gets no finding while late cores still pass on the last root's notices") {
  const auto body = [](Team& world) {
    std::array<int, 4> data{};
    for (int call = 0; call < 150; ++call) {
      world.broadcast(data, call * 5 % world.size(), {.algorithm = "oc:k=7"});
    }
  };
  for (std::uint64_t seed = 1; seed <= 3; ++seed) expect_no_finding({"scc"}, 8, seed, body);
}

void gather_by_messages(Team& world, std::size_t bytes) {
  std::vector<std::uint8_t> data(bytes);
  if (world.rank() != 0) return world.send(data, 0);
  for (int others = 1; others < world.size(); ++others) world.recv(data, any_rank);
}

void exchange_by_requests(Team& world, std::size_t bytes) {
  const std::vector<std::uint8_t> out(bytes);
  std::vector<std::vector<std::uint8_t>> in(static_cast<std::size_t>(world.size()), out);
  auto met = world.flag();
  std::vector<Request> requests;
  for (int peer = 0; peer < world.size(); ++peer) {
    requests.push_back(world.async().send(out, peer));
    requests.push_back(world.async().recv(in[static_cast<std::size_t>(peer)], peer));
  }
  // The messages move on inside these calls.
  met.signal((world.rank() + 1) % world.size());
  met.wait();
}

void sum_by_streams(Team& world, int count) {
  auto totals = world.open_allreduce<int>(sum, {.count = static_cast<std::size_t>(count)});
  auto next = world.open_send<int>((world.rank() + 1) % world.size());
  auto previous = world.open_recv<int>((world.rank() + world.size() - 1) % world.size());
  for (int element = 0; element < count; ++element) {
    next.push(element);
    totals.push(previous.pop());
    tests::expect(totals.pop() == element * world.size());
  }
  next.close();
}

TEST_CASE("messages, requests and streams get no finding") {
  const auto body = [](Team& world) {
    for (const std::size_t bytes : {0, 8, 100, 20000}) {
      gather_by_messages(world, bytes);
      exchange_by_requests(world, bytes);
    }
    sum_by_streams(world, 10);
  };
  for (const Chip& chip : chips) {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) expect_no_finding(chip, 5, seed, body);
  }
}

TEST_CASE("a signal that comes late in a long row still orders its put") {
  const auto body = [](Team& world) {
    constexpr int signals = 1500;  // More than the checker keeps apart.
    auto inbox = world.allocate<int>(1);
    auto count = world.flag();
    int value = 0;
    for (int i = 0; i < signals && world.rank() == 0; ++i) {
      inbox.put(i, 1);
      count.signal(1);
    }
    if (world.rank() == 0) return;
    world.compute(100'000'000);
    for (int i = 0; i < signals; ++i) count.wait();
    inbox.get(value, 1);
    tests::expect(value == signals - 1);
  };
  expect_no_finding({"scc"}, 2, 1, body);
}

TEST_CASE("generated programs get no finding") {
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    const std::string findings = tests::check_generated_program(seed);
    INFO(findings);
    CHECK(findings.empty());
  }
}

TEST_CASE("a flag's line is fresh, though a get of the released buffer had it cached") {
  const auto body = [](Team& world) {
    {
      const auto all = world.allocate<char>(world.mpb_available());
      std::vector<char> data(all.size());
      all.put(data, world.rank());
      world.barrier();
      all.get(data, 0);
    }
    for (int call = 0, value = 0; call < 4; ++call) world.broadcast(value, 0);
  };
  for (const Chip& chip : chips) expect_no_finding(chip, 2, 1, body);
}

TEST_CASE("a line counts as written, whatever the value") {
  using Line = std::array<std::uint8_t, 32>;
  const bool stores = GENERATE(false, true);
  const auto body = [stores](Team& world) {
    for (int value = 0; value < 256; ++value) {
      const auto buffer = world.allocate<std::uint8_t>(sizeof(Line));
      const auto byte = static_cast<std::uint8_t>(value);
      stores ? (void)(buffer.local()[0] = byte) : buffer.put(byte, world.rank());
      world.barrier();
      Line line{};
      buffer.get(line, 1 - world.rank());
      tests::expect(line[0] == byte);
    }
  };
  expect_no_finding({"scc"}, 2, 1, body);
}

TEST_CASE("stores come before the next signal, however often the pointer is obtained") {
  const auto body = [](Team& world) {
    constexpr int count = 1000;
    const auto outbox = world.allocate<int>(count);
    auto full = world.flag();
    for (int at = 0; at < 20 * count; ++at)
      outbox.local()[static_cast<std::size_t>(at % count)] = at;
    full.signal(1 - world.rank());
    full.wait();
    std::vector<int> data(count);
    outbox.get(data, 1 - world.rank());
    tests::expect(data.back() == 20 * count - 1);
  };
  for (const Chip& chip : chips) expect_no_finding(chip, 2, 1, body);
}

/// The message that ends a job of two cores on the SCC.
std::string failure_of(const tests::Body& body, bool check) {
  try {
    simulate("scc", 2, body, {.check = check});
  } catch (const SimulationError& error) {
    return error.what();
  }
  return {};
}

TEST_CASE("a report names the program's line when a standard wrapper takes the lock") {
  const std::array<std::function<void(Lock&, Lock&)>, 5> wrappers{
      [](Lock& lock, Lock& /*other*/) { const std::lock_guard held(lock); },
      [](Lock& lock, Lock& /*other*/) { const std::scoped_lock held(lock); },
      [](Lock& lock, Lock& /*other*/) { const std::unique_lock held(lock); },
      [](Lock& lock, Lock& other) { const std::scoped_lock held(lock, other); },
      [](Lock& lock, Lock& other) { std::lock(lock, other); }};
  for (const auto& wrapper : wrappers) {
    int line = 0;
    const auto body = [&](Team& world) {
      line = __LINE__ + 1;
      std::array locks{world.lock_of(0), world.lock_of(1)};
      if (world.rank() != 0) return;
      locks[0].lock();
      wrapper(locks[0], locks[1]);
    };
    // A deadlock, and a finding.
    for (const bool check : {false, true}) {
      const std::string report = failure_of(body, check);
      CHECK_THAT(report, Contains("check_test.cc:" + std::to_string(line) + ')'));
      CHECK_THAT(report, !Contains("c++"));
    }
  }
}

TEST_CASE("even an ordinary run refuses streams of different roots, kinds or element sizes") {
  const auto roots = [](Team& world) {
    (void)world.open_broadcast<int>(world.rank(), {.count = 0});
  };
  CHECK_THAT(failure_of(roots, false), Contains("different roots, from 0 to 1"));
  const auto kinds = [](Team& world) {
    (world.rank() == 0 ? world.open_gather<int>(1) : world.open_reduce<int>(sum, 0)).close();
  };
  CHECK_THAT(failure_of(kinds, false), Contains("call open_reduce, and others open_gather"));
  const auto sizes = [](Team& world) {
    world.rank() == 0 ? world.open_gather<int>(1).close() : world.open_gather<char>(1).close();
  };
  CHECK_THAT(failure_of(sizes, false), Contains("different element sizes, from 1 to 4"));
}

// The data is not on the heap, where the checker's own memory would decide what the caches hold.
TEST_CASE("checking adds no virtual time") {
  const auto body = [](Team& world) {
    alignas(64) std::array<int, 3000> data{};
    auto inbox = world.allocate<int>(8);
    inbox.local()[0] = 1;
    world.async().allreduce(data, sum).wait();
    world.broadcast(data, 1);
  };
  CHECK(simulate("scc", 6, body, {.check = true}).cycles == simulate("scc", 6, body).cycles);
}

TEST_CASE("too many cores are refused") {
  const auto body = [](Team& /*world*/) {};
  CHECK_THROWS_WITH(simulate("mesh", 1025, body, {.check = true}),
                    "--check takes at most 1024 cores, not 1025");
}

constexpr mpb::Address place{0, 64};
constexpr mpb::Address flag{1, 0};

std::string finding_of(const emulator::CoreFunction& function) {
  try {
    emulator::run_on_fibers({emulator::Floorplan(emulator::load_chip("scc"), 2), {.check = true}},
                            function);
  } catch (const emulator::Failure& failure) {
    CHECK(failure.status() == 125);
    return failure.what();
  }
  return {};
}

void read(Port& port, std::size_t bytes) {
  std::array<std::byte, 64> data{};
  port.move({.from_address = place, .to_private = data.data(), .bytes = bytes});
}

void write(Port& port, std::size_t bytes) {
  const std::array<std::byte, 64> data{};
  port.move({.from_private = data.data(), .to_address = place, .bytes = bytes});
}

TEST_CASE("a line stays stale until it is invalidated") {
  const bool invalidates = GENERATE(false, true);
  const std::string finding = finding_of([&](Port& port) {
    if (port.core() == 0) {
      rma::wait(port, {flag, 1});
      write(port, 32);
      return port.write_flag({flag, 2});
    }
    read(port, 32);
    port.write_flag({flag, 1});
    rma::wait(port, {flag, 2});
    if (invalidates) port.invalidate();
    read(port, 32);
  });
  CHECK(finding.substr(0, finding.find('\n')) ==
        (invalidates ? ""
                     : "stale line: core 1 reads an old copy of bytes 64 to 95 of core 0's MPB"));
}

TEST_CASE("reading a flag refreshes its line of a longer copy, and no other") {
  const std::uint32_t flag_line = GENERATE(0U, 1U);
  const std::uint32_t read_line = GENERATE(0U, 1U);
  const std::string finding = finding_of([&](Port& port) {
    if (port.core() == 0) {
      rma::wait(port, {flag, 1});
      write(port, 64);
      return port.write_flag({flag, 2});
    }
    read(port, 64);
    port.write_flag({flag, 1});
    rma::wait(port, {flag, 2});
    port.read_flag(place + flag_line * 32);
    std::array<std::byte, 8> data{};
    port.move({.from_address = place + read_line * 32, .to_private = data.data(), .bytes = 8});
  });
  CHECK(finding.substr(0, finding.find(':')) == (flag_line == read_line ? "" : "stale line"));
}

TEST_CASE("a write that hits the cache never leaves it") {
  const bool invalidates = GENERATE(false, true);
  const std::string finding = finding_of([&](Port& port) {
    if (port.core() == 0) return;
    read(port, 4);
    if (invalidates) port.invalidate();
    write(port, 64);
  });
  CHECK(finding.substr(0, finding.find(" hits")) ==
        (invalidates ? "" : "stale line: a write to bytes 64 to 95 of core 0's MPB"));
}

TEST_CASE("a partial line stays in the write-combine buffer until it is drained") {
  const bool drains = GENERATE(false, true);
  const std::size_t written = GENERATE(40, 64);
  const std::size_t wanted = GENERATE(32, 40);
  const std::string finding = finding_of([&](Port& port) {
    port.compute(port.core() == 0 ? 0 : 1000);
    port.lock(0);
    port.core() == 0 ? write(port, written) : read(port, wanted);
    if (drains) port.drain();
    port.unlock(0);
  });
  CHECK(finding.substr(0, finding.find(" may still")) ==
        (drains || written == 64 || wanted == 32
             ? ""
             : "undrained line: the end of bytes 64 to 103 of core 0's MPB"));
}

}  // namespace
}  // namespace tilecast
