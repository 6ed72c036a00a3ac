#include "tests/lib/cxx/jobs.hpp"

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <thread>

#include "lib/cxx/calls/run_program.hpp"
#include "lib/runtime/runtime.hpp"
#include "lib/start/emulated/simulate.hpp"
#include "tests/mpb/shm/threads.hpp"

extern template class tilecast::lib::Runtime<tilecast::mpb::shm::Port>;

namespace tilecast::tests {
namespace {

std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 31U)) * 0x9e3779b97f4a7c15;
  return value ^ (value >> 29U);
}

void run_natively(const Machine& machine, int cores, const lib::Settings& settings, Body body) {
  constexpr std::size_t arena_bytes = std::size_t{64} << 20U;
  run_on_threads(
      cores,
      [&](mpb::shm::Port& port) {
        const auto arena = std::make_unique_for_overwrite<std::byte[]>(arena_bytes);
        lib::Runtime runtime(port, {arena.get(), arena_bytes}, settings);
        lib::run_program(runtime, detail::program_of(body));
      },
      machine.mpb_bytes);
}

}  // namespace

std::string Machine::name() const {
  return (chip.empty() ? "native" : chip) + " with " + std::to_string(mpb_bytes) + " bytes of MPB" +
         (offload ? ", offloaded" : "");
}

std::vector<Machine> machines() {
  return {
      {}, {.mpb_bytes = 256U << 10U}, {.chip = "scc"}, {.chip = "torus", .mpb_bytes = 16U << 10U}};
}

void run_job(const Machine& machine, int cores, const Body& body) {
  const lib::Settings settings{.algorithms = machine.algorithms,
                               .first_count = machine.first_count};
  if (machine.chip.empty()) return run_natively(machine, cores, settings, body);
  const emulator::Description chip =
      emulator::load_chip(machine.chip, {"mpb=" + std::to_string(machine.mpb_bytes)});
  emulated::simulate(
      {emulator::Floorplan(chip, cores), {.offload = machine.offload}},
      [&](lib::Backend& backend, emulator::Port& /*port*/) {
        Body own = body;
        return lib::run_program(backend, detail::program_of(own));
      },
      settings);
}

void run_everywhere(int cores, const Body& body) {
  for (const Machine& machine : machines()) {
    try {
      run_job(machine, cores, body);
    } catch (const std::exception& error) {
      throw std::runtime_error(std::to_string(cores) + " cores, " + machine.name() + ": " +
                               error.what());
    }
  }
}

std::string failure_of(int cores, const Body& body) {
  try {
    run_job({.chip = "scc"}, cores, body);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return {};
}

void expect(bool condition, const char* file, int line) {
  if (!condition) {
    throw std::runtime_error("expectation failed at " + std::string(file) + ":" +
                             std::to_string(line));
  }
}

std::vector<std::uint8_t> pattern(std::size_t bytes, std::uint64_t seed) {
  std::vector<std::uint8_t> data(bytes);
  for (std::size_t i = 0; i < bytes; ++i) {
    data[i] = static_cast<std::uint8_t>(scramble(scramble(seed + 1) + i) >> 40U);
  }
  return data;
}

void dawdle(Team& team, std::uint64_t seed) {
  const std::uint64_t dice = scramble(scramble(seed) + static_cast<std::uint64_t>(team.rank()));
  if (dice % 4 != 0) return;
  team.compute((dice >> 8U) % 100'000);
  std::this_thread::yield();
}

}  // namespace tilecast::tests
