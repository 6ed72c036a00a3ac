// The lower bounds against hand-written programs on bare ports, which pay for none of the library's
// flow control. None may beat its bound on any chip, and on the presets the best comes near it.
#include "bench/bounds/bounds.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "tests/catch.hpp"
#include "tests/emulator/simulation/trial.hpp"

namespace tilecast::tests {
namespace {

using collectives::Op;

void pull_broadcast(Port& port) {
  port.core() == 0 ? port.write_flag({{0, 0}, 1}) : static_cast<void>(wait_for(port, {0, 0}));
}

void push_broadcast(Port& port) {
  if (port.core() != 0) return static_cast<void>(wait_for(port, {port.core(), 0}));
  for (int core = port.chip().cores - 1; core > 0; --core) port.write_flag({{core, 0}, 1});
}

void multicast_broadcast(Port& port) {
  if (port.core() != 0) return static_cast<void>(wait_for(port, {port.core(), 0}));
  const std::uint64_t value = 1;
  const mpb::Move move{.from_private = reinterpret_cast<const std::byte*>(&value),
                       .to_address = {0, 0},
                       .bytes = sizeof value,
                       .registers = mpb::Registers::source};
  const mpb::Topology& topology = port.chip().topology;
  port.multicast(
      {.moves = {&move, 1}, .tiles = {{0, 0}, {topology.columns - 1, topology.rows - 1}}});
}

/// Each core writes `each` bytes into the lines of `hub`. Those that `read` poll them all at once.
void pack(Port& port, std::size_t each, int hub, bool reads) {
  const auto cores = static_cast<std::size_t>(port.chip().cores);
  const std::vector<std::byte> own(each, std::byte{1});
  port.start({.from_private = own.data(),
              .to_address = {hub, each * static_cast<std::size_t>(port.core())},
              .bytes = each,
              .registers = mpb::Registers::source});
  std::vector<std::byte> all(each * cores);
  while (reads && std::ranges::count(all, std::byte{0}) > 0) {
    port.move({.from_address = {hub, 0},
               .to_private = all.data(),
               .bytes = all.size(),
               .registers = mpb::Registers::target});
  }
}

void packed_barrier(Port& port) { pack(port, 1, port.chip().cores / 2, true); }
void packed_reduce(Port& port) { pack(port, 8, 0, port.core() == 0); }

void atomic_reduce(Port& port) {
  port.atomic({.word = {0, 0}, .operand = 1});
  if (port.core() == 0) wait_for(port, {0, 0}, static_cast<mpb::FlagValue>(port.chip().cores));
}

/// The time of the best program for `op`, over the bound.
double best_ratio(const Trial& trial, Op op) {
  const emulator::Job job = trial.job();
  const mpb::Chip chip = job.floorplan.chip();
  std::vector<void (*)(Port&)> programs;
  if (op == Op::barrier) programs = {packed_barrier};
  if (op == Op::reduce) programs = {packed_reduce};
  if (op == Op::reduce && chip.capabilities.atomics) programs.push_back(atomic_reduce);
  if (op == Op::broadcast) programs = {pull_broadcast, push_broadcast};
  if (op == Op::broadcast && chip.capabilities.multicast) programs.push_back(multicast_broadcast);
  Picoseconds best = INT64_MAX;
  for (const auto program : programs) best = std::min(best, trial.run(program).time);

  const rma::Group group = rma::make_group(chip, chip.cores);
  const collectives::Problem problem{
      .op = op, .group = &group, .bytes = op == Op::barrier ? 0U : 8U, .element_bytes = 8};
  return static_cast<double>(best) /
         static_cast<double>(bench::lower_bound(problem, bench::Caches::warm).time);
}

Trial random_trial(std::mt19937& random) {
  constexpr std::array chips = {"scc", "wormhole", "blackhole", "epiphany", "mesh", "torus"};
  Trial trial{.chip = chips.at(random() % chips.size()),
              .cores = static_cast<int>(2 + random() % (random() % 2 == 0 ? 4 : 40))};
  const auto sometimes = [&](const std::string& setting) {
    if (random() % 4 == 0) trial.set.push_back(setting);
  };
  for (const std::string key :
       {"core.overhead_cycles", "core.mpb_read_cycles", "core.mpb_write_cycles",
        "network.entry_cycles", "network.hop_cycles", "dma.put_issue_cycles",
        "dma.put_start_cycles", "dma.get_issue_cycles", "dma.get_start_cycles"}) {
    sometimes(key + '=' + std::to_string(1 + random() % (random() % 2 == 0 ? 3 : 200)));
  }
  for (const char* setting : {"network.atomics=true", "network.model=flit", "dead_tiles=2,1",
                              "dead_links=1,1:1,2", "cores_per_tile=2", "line=64"}) {
    sometimes(setting);
  }
  if (trial.chip != "scc") sometimes("network.multicast=true");
  return trial;
}

TEST_CASE("no hand-written program beats the bound on a random chip") {
  std::mt19937 random(20);
  for (int count = 0; count < 40; ++count) {
    const Trial trial = random_trial(random);
    for (const Op op : {Op::barrier, Op::broadcast, Op::reduce}) {
      CAPTURE(trial.chip, trial.cores, trial.set, op);
      CHECK(best_ratio(trial, op) >= 1);
    }
  }
}

TEST_CASE("hand-written programs come near the bounds of short collectives") {
  for (const char* chip : {"scc", "wormhole", "mesh"}) {
    CAPTURE(chip);
    CHECK(best_ratio({.chip = chip}, Op::broadcast) < 2.6);
    CHECK(best_ratio({.chip = chip}, Op::reduce) < 3.3);
  }
}

}  // namespace
}  // namespace tilecast::tests
