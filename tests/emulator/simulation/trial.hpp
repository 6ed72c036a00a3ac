// Runs a function on bare ports, and notes when each core ends.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "emulator/hosts/fibers.hpp"

namespace tilecast::tests {

using emulator::Picoseconds;
using emulator::Port;

/// A cycle of the generic chips and of Wormhole; and the SCC's core and mesh cycles.
inline constexpr Picoseconds cycle = 1000;
inline constexpr Picoseconds scc_core = 1875;
inline constexpr Picoseconds scc_mesh = 1250;

struct Trial {
  std::string chip;
  std::vector<std::string> set = {};
  std::string tiles = {};
  int cores = 0;
  emulator::Conditions conditions = {};

  [[nodiscard]] emulator::Job job() const {
    return {emulator::Floorplan(
                emulator::load_chip(chip, set), cores,
                tiles.empty() ? std::vector<mpb::Tile>() : emulator::parse_tiles(tiles)),
            conditions};
  }

  [[nodiscard]] emulator::Statistics run(const emulator::CoreFunction& function) const {
    return emulator::run_on_fibers(job(), function);
  }

  [[nodiscard]] std::vector<Picoseconds> ends(const emulator::CoreFunction& function) const {
    std::vector<Picoseconds> times;
    for (const emulator::Times& core : run(function).cores) times.push_back(core.total());
    return times;
  }

  /// Only core 0 does anything.
  [[nodiscard]] Picoseconds time_alone(const emulator::CoreFunction& function) const {
    return run([&](Port& port) {
             if (port.core() == 0) function(port);
           })
        .time;
  }
};

inline mpb::Move put(int from, int to, std::size_t bytes,
                     mpb::Direction hint = mpb::Direction::any) {
  return {.from_address = {from, 0}, .to_address = {to, 0}, .bytes = bytes, .hint = hint};
}

inline mpb::FlagValue wait_for(Port& port, mpb::Address flag, mpb::FlagValue value = 1) {
  const mpb::Watch watch = {flag, value};
  return port.wait_any({&watch, 1}).value;
}

}  // namespace tilecast::tests
