// The published figures, and the experiments that repeat them. These use the port directly, because
// the original benchmarks used almost no library.
#include "bench/validate/measurements.hpp"

#include <cstddef>
#include <cstdint>

#include "emulator/hosts/fibers.hpp"
#include "rma/baselines/rendezvous.hpp"

namespace tilecast::bench {
namespace {

using emulator::Description;
using emulator::Floorplan;
using emulator::Picoseconds;
using emulator::Port;

enum class MoveKind : std::uint8_t { get, put };

/// Runs `experiment` on all cores, and returns core 0's result.
template <class Experiment>
double result_of(const Floorplan& floorplan, Experiment experiment) {
  double result = 0;
  emulator::run_on_fibers({floorplan}, [&](Port& port) {
    const Picoseconds time = experiment(port);
    if (port.core() == 0) result = static_cast<double>(time);
  });
  return result;
}

double in_cycles(double picoseconds, const Description& chip) {
  return picoseconds / static_cast<double>(emulator::period_of(chip.core.clock_mhz));
}

/// Half a round trip in microseconds, after one that warms the caches.
double ping_pong(const Description& chip, std::size_t bytes) {
  constexpr int rounds = 4;
  const double time = result_of(Floorplan(chip, 2), [bytes](Port& port) {
    // RCCE leaves 251 of the 256 lines to a chunk.
    rma::Rendezvous protocol(port, {0, port.chip().mpb_bytes - 3 * port.chip().line_bytes});
    std::vector<std::byte> buffer(bytes);
    const int peer = 1 - port.core();
    Picoseconds start = 0;
    for (int round = 0; round <= rounds; ++round) {
      if (round == 1) start = port.now();
      if (port.core() == 0) protocol.send(peer, buffer);
      protocol.receive(peer, buffer);
      if (port.core() == 1) protocol.send(peer, buffer);
    }
    return port.now() - start;
  });
  return time / (2 * rounds) / 1e6;
}

/// Core cycles for each further line of a copy between registers and the MPB of that tile.
double line_cost(const Description& chip, MoveKind kind, emulator::Tile tile) {
  const double time = result_of(Floorplan(chip, 2, {{0, 0}, tile}), [kind](Port& port) {
    if (port.core() != 0) return Picoseconds{0};
    const auto time_of = [&](std::size_t lines) {
      std::vector<std::byte> words(lines * port.chip().line_bytes);
      const mpb::Move read = {.from_address = {1, 0},
                              .to_private = words.data(),
                              .bytes = words.size(),
                              .registers = mpb::Registers::target};
      const mpb::Move write = {.from_private = words.data(),
                               .to_address = {1, 0},
                               .bytes = words.size(),
                               .registers = mpb::Registers::source};
      const Picoseconds start = port.align();
      rma::move(port, kind == MoveKind::get ? read : write);
      return port.now() - start;
    };
    const Picoseconds one = time_of(1);
    return time_of(2) - one;
  });
  return in_cycles(time, chip);
}

/// Core cycles from the first issue until all are complete, from MPB to MPB.
double burst(const Description& chip, MoveKind kind, std::size_t bytes, int count) {
  const double time = result_of(Floorplan(chip, 2, {{1, 1}, {2, 2}}), [=](Port& port) {
    if (port.core() != 0) return Picoseconds{0};
    const int source = kind == MoveKind::get ? 1 : 0;
    for (int transfer = 0; transfer < count; ++transfer) {
      rma::start(port,
                 {.from_address = {source, 0}, .to_address = {1 - source, 0}, .bytes = bytes});
    }
    port.await_all_but(0);
    return port.now();
  });
  return in_cycles(time, chip);
}

MeasurementSet scc_ping_pong() {
  const auto point = [](std::size_t bytes, double measured) {
    return Measurement{std::to_string(bytes) + " B", measured, true,
                       [bytes](const Description& chip) { return ping_pong(chip, bytes); }};
  };
  return {"scc",
          "half a rendezvous ping-pong between cores 0 and 1 (RWTH Aachen, iRCCE)",
          "us",
          {point(32, 2.06), point(512, 6.33), point(4096, 38.45), point(16384, 194.07),
           point(65536, 774.01), point(262144, 4941.98), point(1048576, 29258.40)}};
}

MeasurementSet scc_lines() {
  const auto point = [](MoveKind kind, bool near, double measured) {
    const emulator::Tile tile = near ? emulator::Tile{1, 0} : emulator::Tile{5, 3};
    // The cost of a hop is Intel's figure, so the far points are a prediction.
    return Measurement{
        std::string(kind == MoveKind::get ? "read, " : "write, ") + (near ? "1 hop" : "8 hops"),
        measured, near, [=](const Description& chip) { return line_cost(chip, kind, tile); }};
  };
  return {"scc",
          "one MPB line, by distance (Barrelfish; its clocks are not stated)",
          "cycles",
          {point(MoveKind::get, true, 63), point(MoveKind::get, false, 102),
           point(MoveKind::put, true, 84), point(MoveKind::put, false, 119)}};
}

MeasurementSet wormhole_transfers() {
  const auto point = [](MoveKind kind, int count, std::size_t bytes, double measured) {
    return Measurement{
        std::string(kind == MoveKind::get ? "get, " : "put, ") +
            (count == 1 ? "" : std::to_string(count) + " x ") + std::to_string(bytes) + " B",
        measured, true, [=](const Description& chip) { return burst(chip, kind, bytes, count); }};
  };
  return {"wormhole",
          "transfers between tiles that share no row or column (Tenstorrent, tt-metal)",
          "cycles",
          {point(MoveKind::get, 1, 64, 293), point(MoveKind::get, 1, 4096, 437),
           point(MoveKind::get, 1, 65536, 2589), point(MoveKind::get, 256, 64, 6674),
           point(MoveKind::put, 1, 64, 293), point(MoveKind::put, 1, 4096, 464),
           point(MoveKind::put, 1, 65536, 2501), point(MoveKind::put, 256, 64, 5907)}};
}

}  // namespace

std::vector<MeasurementSet> published_measurements() {
  return {scc_ping_pong(), scc_lines(), wormhole_transfers()};
}

}  // namespace tilecast::bench
