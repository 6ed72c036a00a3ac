// Cycle counts worked out by hand, for each resource. The generic chips issue in 20 cycles, start
// 30 later, and take 2 for a hop, 16 for a packet of 256 bytes on a link and 1 at an MPB's port.
#include <array>
#include <cstdint>
#include <random>

#include "tests/catch.hpp"
#include "tests/emulator/simulation/trial.hpp"

namespace tilecast::tests {
namespace {

using mpb::Direction;
using Times = std::vector<Picoseconds>;

/// Loads lines into registers, so that only the source costs anything.
void load(Port& port, mpb::Move move) {
  std::vector<std::byte> registers(move.bytes);
  move.to_private = registers.data();
  move.registers = mpb::Registers::target;
  port.move(move);
}

Picoseconds time_of(Port& port, const std::function<void()>& action) {
  const Picoseconds start = port.align();
  action();
  return port.now() - start;
}

void keep_left(std::byte* out, const std::byte* left, const std::byte*, std::size_t count,
               const void*) {
  std::memmove(out, left, count * 8);
}

TEST_CASE("a put pays its issue, its start, its hops, its length and its acknowledgement") {
  const auto one_packet = [](Port& port) { port.move(put(0, 1, 256)); };
  CHECK(Trial{"mesh", {}, "0,0:3,0"}.time_alone(one_packet) == (20 + 30 + 6 + 16 + 6 + 1) * cycle);
  CHECK(Trial{"mesh", {}, "0,0:7,7"}.time_alone(one_packet) ==
        (20 + 30 + 28 + 16 + 28 + 1) * cycle);
  // The same corners of a torus are two hops apart, unless the put has a route hint for the longer
  // direction.
  CHECK(Trial{"torus", {}, "0,0:7,7"}.time_alone(one_packet) == (20 + 30 + 4 + 16 + 4 + 1) * cycle);
  CHECK(Trial{"torus", {}, "0,0:7,0"}.time_alone([](Port& port) {
    port.move(put(0, 1, 256, Direction::east));
  }) == (20 + 30 + 14 + 16 + 14 + 1) * cycle);
}

TEST_CASE("on one-way tori a round trip goes all the way round each dimension that it enters") {
  const auto get = [](const char* tiles) {
    return Trial{"wormhole", {}, tiles}.time_alone([](Port& port) { port.move(put(1, 0, 64)); });
  };
  // Issue 25, start 46, in and out twice, a request of 1 flit and a reply of 3; 9 for each hop.
  const Picoseconds fixed = 25 + 46 + 20 + 1 + 3;
  CHECK(get("1,1:2,1") == (fixed + 9 * 10) * cycle);
  CHECK(get("1,1:9,1") == (fixed + 9 * 10) * cycle);
  CHECK(get("1,1:1,7") == (fixed + 9 * 12) * cycle);
  CHECK(get("4,8:7,2") == (fixed + 9 * 22) * cycle);
}

TEST_CASE("two flows on one link take turns") {
  Trial trial = {"mesh", {}, "0,0:1,0:2,0:3,0"};
  const auto flows = [](Port& port) {
    if (port.core() < 2) port.move(put(port.core(), port.core() + 2, 64 * 256));
  };
  // The link east of 1,0 is busy from cycle 52, for 128 packets. The last but one has 1 hop to go
  // from there and the last has 2; an acknowledgement takes 5 cycles.
  CHECK(trial.ends(flows) ==
        Times{(52 + 127 * 16 + 2 + 5) * cycle, (52 + 128 * 16 + 4 + 5) * cycle, 0, 0});
  int shared_links = 0;
  for (const emulator::LinkUsage& link : trial.run(flows).links) {
    const bool shared = link.from == mpb::Tile{1, 0} && link.direction == Direction::east;
    shared_links += shared ? 1 : 0;
    CHECK((link.usage.queued > 0) == shared);
    if (shared)
      CHECK(std::pair(link.usage.bytes, link.usage.busy) == std::pair(32768UL, 2048 * cycle));
  }
  CHECK(shared_links == 1);

  trial.conditions.contention = false;
  CHECK(trial.run(flows).time == (50 + 64 * 16 + 4 + 5) * cycle);
}

TEST_CASE("a packet takes a gap before a reservation that lies further ahead") {
  emulator::Resource resource;
  CHECK(resource.reserve(0, 100, 10) == 100);
  CHECK(resource.reserve(0, 20, 10) == 20);
  CHECK(resource.reserve(0, 25, 10) == 30);
  CHECK(resource.reserve(0, 95, 10) == 110);
  CHECK(resource.reserve(0, 0, 60) == 40);
  CHECK(resource.reserve(0, 0, 21) == 120);
  CHECK(resource.reserve(0, 0, 20) == 0);
}

TEST_CASE("reservations agree with a table of busy instants") {
  std::mt19937 random(1);
  emulator::Resource resource;
  std::string table(100000, '.');
  std::size_t wrong = 0;
  for (std::size_t now = 0; now < 40000; now += random() % 12) {
    const std::size_t arrival = now + random() % 200;
    const std::size_t duration = 1 + random() % 9;
    const std::size_t start = table.find(std::string(duration, '.'), arrival);
    table.replace(start, duration, duration, '#');
    wrong += resource.reserve(now, arrival, duration) != static_cast<Picoseconds>(start) ? 1 : 0;
  }
  CHECK(wrong == 0);
}

TEST_CASE("a resource forgets the past, however its reservations fall") {
  std::mt19937 random(2);
  emulator::Resource resource;
  std::size_t most = 0;
  for (Picoseconds now = 0; now < 1'000'000; now += 10) {
    resource.reserve(now, now + random() % 200, 1 + random() % 9);
    most = std::max(most, resource.intervals());
  }
  CHECK(most < 100);
}

TEST_CASE("47 readers of one MPB queue at its port") {
  const auto readers = [](Port& port) {
    if (port.core() != 0) load(port, {.from_address = {0, 0}, .bytes = 100 * 32});
  };
  // With no distance all first requests come at once: after 130 + 49 core cycles, their router and
  // their one flit. From then on the port serves a line in every 4 cycles; the last has a router.
  CHECK(Trial{"scc", {"network.hop_cycles=0"}}.run(readers).time ==
        (130 + 49) * scc_core + (4 + 1 + 47 * 100 * 4 + 4) * scc_mesh);

  const emulator::Statistics real = Trial{"scc"}.run(readers);
  CHECK(real.mpbs.at(0).usage.busy == 47 * 100 * 4 * scc_mesh);
  // Near cores get more turns and finish first, so towards the end the port has idle moments.
  CHECK(real.time > 47 * 100 * 4 * scc_mesh);
  CHECK(real.time < 47 * 110 * 4 * scc_mesh);
  // A lone reader in the far corner has 9 routers each way, a flit there and a line back.
  CHECK(Trial{"scc", {}, "0,0:5,3"}.run(readers).time ==
        130 * scc_core + 100 * (49 * scc_core + (36 + 1 + 4 + 36) * scc_mesh));
}

TEST_CASE("cores that wait on a remote flag load its port") {
  const auto reader_among = [](int pollers) {
    Picoseconds time = 0;
    static_cast<void>(Trial{"scc", {"network.hop_cycles=0"}}.run([&](Port& port) {
      if (port.core() >= 48 - pollers) wait_for(port, {0, 4096});
      if (port.core() != 1) return;
      port.compute(1000);
      const Picoseconds start = port.now();
      load(port, {.from_address = {0, 0}, .bytes = 100 * 32});
      time = port.now() - start - 130 * scc_core;
      port.write_flag({{0, 4096}, 1});
    }));
    return time / 100;
  };
  CHECK(reader_among(0) == 49 * scc_core + 13 * scc_mesh);
  CHECK(reader_among(10) == reader_among(0));
  // The port is never idle, and each line waits for one poll of each of the others.
  CHECK(reader_among(46) == Approx(47 * 4 * scc_mesh).epsilon(0.02));
}

TEST_CASE("48 cores queue at one slow memory controller") {
  const Trial trial = {
      "scc", {"network.hop_cycles=0", "memory.controllers=0,0", "memory.bytes_per_cycle=1"}};
  const emulator::Statistics statistics = trial.run([](Port& port) {
    const std::vector<std::byte> cold(64 * 32);
    load(port, {.from_private = cold.data(), .bytes = cold.size()});
  });
  // It serves a line in 32 cycles. The last then has 42 of latency, a router and 3 flits.
  CHECK(statistics.time == (130 + 75) * scc_core + (4 + 1 + 48 * 64 * 32 + 42 + 4 + 3) * scc_mesh);
  CHECK(statistics.controllers.at(0).usage.bytes == 48 * 64 * 32);
}

TEST_CASE("a private line costs what its level of the caches does, wherever the host put it") {
  const Picoseconds trip = (4 + 1 + 4 + 42 + 4 + 3) * scc_mesh;
  const Picoseconds miss = 75 * scc_core + trip;
  const Picoseconds write_back = 69 * scc_core + trip;
  const std::size_t skew = GENERATE(0, 1, 31);
  std::vector<std::byte> memory(2 << 20);
  Times each;
  static_cast<void>(Trial{"scc", {}, "0,0"}.run([&](Port& port) {
    const auto pass = [&](std::size_t bytes, bool write) {
      const Picoseconds time = time_of(port, [&] {
        if (!write) return load(port, {.from_private = &memory[skew], .bytes = bytes});
        port.move({.from_private = &memory[1 << 20],
                   .to_private = &memory[skew],
                   .bytes = bytes,
                   .registers = mpb::Registers::source});
      });
      return (time - 130 * scc_core) / static_cast<Picoseconds>(bytes / 32);
    };
    each = {pass(4096, false), pass(4096, false)};
    pass(65536, false);
    each.push_back(pass(65536, false));
    port.forget_caches();
    each.push_back(pass(4096, true));
    pass(512 << 10, true);
    each.push_back(pass(512 << 10, true));
  }));
  CHECK(each == Times{miss, 8 * scc_core, 30 * scc_core, miss, miss + write_back});
}

TEST_CASE("a core that copies reads a fused move's source once, and pays for each target") {
  const mpb::Combiner combiner = {keep_left, nullptr, 8};
  std::array<std::byte, 320> data{};
  Picoseconds time = 0;
  static_cast<void>(Trial{"scc", {}, "0,0:1,0"}.time_alone([&](Port& port) {
    load(port, {.from_private = data.data(), .bytes = data.size()});
    time = time_of(port, [&] {
      port.move({.from_address = {1, 0},
                 .to_private = data.data(),
                 .to_address = {0, 0},
                 .bytes = data.size(),
                 .fold = {&combiner, data.data()}});
    });
  }));
  // A read at one hop, the operand from L1, 4 elements, the result to L1, and a write at no hop.
  CHECK(time == 130 * scc_core + 10 * ((63 + 8 + 16 + 8 + 70) * scc_core + 13 * scc_mesh));
}

TEST_CASE("DMA ports work at once, and a move within the tile does not wait for them") {
  const auto four_puts = [](Port& port) {
    for (int neighbour = 1; neighbour <= 4; ++neighbour) port.start(put(0, neighbour, 64 * 256));
  };
  const std::string cross = "1,1:2,1:0,1:1,2:1,0";
  const auto awaited = [&](Port& port) {
    four_puts(port);
    port.await_all_but(0);
  };
  CHECK(Trial{"torus", {}, cross}.time_alone(awaited) == (4 * 20 + 30 + 64 * 16 + 2 + 3) * cycle);
  CHECK(Trial{"torus", {"dma.ports=1"}, cross}.time_alone(awaited) ==
        (20 + 30 + 256 * 16 + 2 + 3) * cycle);
  CHECK(Trial{"torus", {}, cross}.time_alone([&](Port& port) {
    four_puts(port);
    load(port, {.from_address = {0, 0}, .bytes = 256});
  }) == (4 * 20 + 4 + 1) * cycle);
}

TEST_CASE("a payload travels with its flag, and needs no second read after the flag") {
  const std::array<std::byte, 8> sent = {std::byte{7}};
  std::array<std::byte, 8> received{};
  const auto message = [&](Port& port) {
    if (port.core() == 0) {
      return port.start(
          {.from_private = sent.data(), .to_address = {1, 8}, .bytes = 8, .then = {{1, 0}, 1}});
    }
    wait_for(port, {1, 0});
    port.move({.from_address = {1, 8},
               .to_private = received.data(),
               .bytes = 8,
               .registers = mpb::Registers::target});
  };
  // The line takes a hop and 2 flits. Then a poll takes 4 + 1 cycles, and the move its own 4.
  CHECK(Trial{"mesh", {}, "0,0:1,0"}.ends(message) ==
        Times{20 * cycle, (50 + 2 + 2 + 5 + 4) * cycle});
  CHECK(received == sent);
}

TEST_CASE("an offload engine is slower than its core, and works while the core computes") {
  struct Task {
    Port* port;
    mpb::Combiner combiner;
    std::array<std::byte, 256> data{};
  };
  const auto fold_and_report = [](void* context) {
    auto& [port, combiner, data] = *static_cast<Task*>(context);
    port->move({.from_address = {0, 256},
                .to_private = data.data(),
                .bytes = data.size(),
                .fold = {&combiner, data.data()}});
    port->write_flag({{0, 0}, 1});
  };
  const auto time_with = [&](mpb::Arithmetic arithmetic, std::uint64_t computing) {
    return Trial{.chip = "mesh", .cores = 1, .conditions = {.offload = true}}.time_alone(
        [&](Port& port) {
          Task task = {&port, {keep_left, nullptr, 8, arithmetic}};
          port.offload(fold_and_report, &task, 0);
          port.compute(computing);
          wait_for(port, {0, 0});
        });
  };
  // The task's submission, the engine's fold, its flag write, and the core's poll.
  CHECK(time_with(mpb::Arithmetic::integer, 0) == (20 + 16 + 4 + 16 + 1 + 5) * cycle);
  CHECK(time_with(mpb::Arithmetic::floating, 0) == (20 + 16 + 40 + 16 + 1 + 5) * cycle);
  CHECK(time_with(mpb::Arithmetic::floating, 500) == (20 + 500 + 5) * cycle);
}

TEST_CASE("a clock divider slows both cores of a tile, and no other") {
  const Times ends = Trial{.chip = "scc", .cores = 3}.ends([](Port& port) {
    if (port.core() == 2) port.set_clock_divider(0, 6);
    port.align();
    port.compute(100);
  });
  CHECK(ends == Times{200 * scc_core, 200 * scc_core, 100 * scc_core});
}

class Latencies : public emulator::Observer {
 public:
  void move_began(emulator::ActorTime at, emulator::Serial, const emulator::MoveInfo&,
                  std::span<const std::byte>) override {
    sum -= at.time;
  }
  void data_landing(emulator::ActorTime at, emulator::Serial, mpb::Address,
                    std::span<const std::byte>) override {
    sum += at.time;
  }
  Picoseconds sum = 0;
};

TEST_CASE("under uniform random traffic latency rises with load, and throughput saturates") {
  constexpr int packets = 300;
  std::vector<double> latency;
  std::vector<double> bytes_per_cycle;
  for (const std::uint64_t interval : {400, 80, 45, 25, 20}) {
    emulator::Observers observers;
    observers.push_back(std::make_unique<Latencies>());
    const auto traffic = [interval](Port& port) {
      std::mt19937 random(port.core());
      for (int packet = 0; packet < packets; ++packet) {
        port.compute(random() % (2 * (interval - 20) + 1));
        port.start(put(port.core(), (port.core() + 1 + random() % 63) % 64, 256));
      }
      port.await_all_but(0);
    };
    const auto cycles = run_on_fibers(Trial{"mesh", {"grid=8x8"}}.job(), traffic, observers).cycles;
    latency.push_back(static_cast<Latencies&>(*observers[0]).sum / (64.0 * packets * cycle));
    bytes_per_cycle.push_back(64.0 * packets * 256 / cycles);
  }
  CAPTURE(latency, bytes_per_cycle);
  // Two different routers of an 8 x 8 mesh are 16 / 3 hops apart on average.
  CHECK(latency.front() == Approx(20 + 30 + 2 * 16.0 / 3 + 16).epsilon(0.05));
  CHECK(std::is_sorted(latency.begin(), latency.end()));
  CHECK(latency.back() > 10 * latency.front());
  // The bisection has 8 links of 16 bytes each way, and half of the traffic crosses it.
  const double bound = 2 * 8 * 16 * 2;
  CHECK(bytes_per_cycle.back() < bound);
  CHECK(bytes_per_cycle.back() > bound / 2);
  CHECK(bytes_per_cycle[4] == Approx(bytes_per_cycle[3]).epsilon(0.05));
}

}  // namespace
}  // namespace tilecast::tests
