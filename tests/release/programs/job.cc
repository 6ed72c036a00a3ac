// `job MODE` is a small job whose ending, output or time is known. `job simulate CHIP-FILE` runs
// such jobs through tilecast::simulate, and prints "passed".
#include <chrono>
#include <csignal>
#include <cstdio>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tilecast/tilecast.hpp>

#include "expect.hpp"

namespace {

using tilecast::Team;

int cores_in_this_process = 0;

void misuse(Team& world, std::string_view mode) {
  Ints data(8);
  if (mode == "wrong-root") world.broadcast(data, world.size());
  if (mode == "wrong-algorithm") world.broadcast(data, 0, {.algorithm = "nonsense"});
  if (mode == "overlap") {
    world.allreduce(std::span(data).first(4), std::span(data).subspan(1, 4), tilecast::sum);
  }
  if (mode == "no-room") (void)world.allocate<char>(world.mpb_available() + 1);
  if (mode == "short-message" && world.rank() == 0) world.send(Ints(7), 1);
  if (mode == "short-message" && world.rank() == 1) world.recv(data, 0);
  if (mode == "past-the-count" && world.rank() == 0) {
    world.open_send<int>(1, {.count = 1}).push(data);
  }
  if (mode == "throw" && world.rank() == 1) throw std::runtime_error("thrown");
}

/// Faults that do no harm in an ordinary run.
void finding(Team& world, std::string_view mode) {
  if (mode == "race") world.allocate<int>(1).put(world.rank(), 0);
  if (mode == "unwritten") world.allocate<int>(16).get(Ints(16), 0);
  if (mode == "mismatch" && world.rank() == 0) (void)world.allreduce(1, tilecast::min);
  if (mode == "mismatch" && world.rank() != 0) (void)world.allreduce(1, tilecast::max);
}

int job(Team& world, std::string_view mode) {
  const int rank = world.rank();
  misuse(world, mode);
  finding(world, mode);
  if (mode == "status" && rank == 1) return 42;
  if (mode == "signal" && rank == 1) std::raise(SIGKILL);
  if (mode == "deadlock" && rank == 0) world.recv(Ints(1), 1);
  if (mode == "compute") world.compute(1'000'000);
  if (mode == "tiles") std::printf("%d at %d,%d\n", rank, world.tile().x, world.tile().y);
  if (mode == "mpb" && rank == 0) std::printf("%zu\n", world.mpb_available());
  if (mode == "globals") {
    ++cores_in_this_process;
    world.barrier();
    if (rank == 0) std::printf("%d\n", cores_in_this_process);
  }
  if (mode == "poll") {
    auto never = world.flag();
    while (!never.test()) continue;
  }
  if (mode == "collectives") {
    Ints data = sequence(2000, rank);
    world.broadcast(data, 0);
    world.allreduce(data, tilecast::sum);
    expect(data == sequence(2000, 0, world.size()));
  }
  if (mode == "overlap-compute") {
    Ints data(2000, 1);
    tilecast::Request sum = world.async().allreduce(data, tilecast::sum);
    world.compute(1'000'000);
    sum.wait();
    expect(data == Ints(2000, world.size()));
  }
  return 0;
}

tilecast::Timing simulate(const std::string& chip, std::string_view mode,
                          const tilecast::SimulateOptions& options = {}) {
  return tilecast::simulate(chip, 6, [mode](Team& world) { return job(world, mode); }, options);
}

/// -1 for a wrong call.
int status_of(const std::string& chip, std::string_view mode,
              const tilecast::SimulateOptions& options = {}) try {
  simulate(chip, mode, options);
  return 0;
} catch (const tilecast::SimulationError& error) {
  expect(*error.what() != '\0');
  return error.status();
} catch (const std::invalid_argument&) {
  return -1;
}

int cores_of(const std::string& chip, const tilecast::SimulateOptions& options = {}) {
  int cores = 0;
  tilecast::simulate(chip, 0, [&](Team& /*world*/) { ++cores; }, options);
  return cores;
}

void simulations(const std::string& scc_file) {
  expect(cores_of("scc") == 48 && cores_of("wormhole") == 80 && cores_of("epiphany") == 64);
  expect(cores_of(scc_file) == 48 && cores_of("torus", {.set = {"grid=3x5"}}) == 15);

  // A million cycles at 500 MHz are 2 ms.
  const tilecast::SimulateOptions slow = {.set = {"core.clock_mhz=500"}};
  const tilecast::Timing idle = simulate("mesh", "", slow);
  const tilecast::Timing busy = simulate("mesh", "compute", slow);
  expect(busy.cycles - idle.cycles == 1'000'000);
  expect(busy.time - idle.time == std::chrono::milliseconds(2));

  const auto cycles = [](const tilecast::SimulateOptions& options) {
    return simulate("scc", "collectives", options).cycles;
  };
  expect(cycles({}) == cycles({}));
  expect(cycles({.algorithms = {"broadcast=binomial"}}) > cycles({}));
  expect(cycles({.seed = 1}) == cycles({.seed = 1}) && cycles({.seed = 1}) != cycles({.seed = 2}));
  expect(simulate("mesh", "overlap-compute", {.offload = true}).cycles <
         simulate("mesh", "overlap-compute").cycles);

  expect(status_of("scc", "status") == 42 && status_of("scc", "deadlock") == 125);
  expect(status_of("scc", "throw") == 1 && status_of("scc", "wrong-root") == 1);
  expect(status_of("scc", "race") == 0 && status_of("scc", "race", {.check = true}) == 125);
  expect(status_of("nonsense", "") == -1 && status_of("scc", "", {.set = {"nonsense=1"}}) == -1);
  std::puts("passed");
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  if (mode == "simulate" && argc > 2) {
    simulations(argv[2]);
    return 0;
  }
  return tilecast::run([mode](Team& world) { return job(world, mode); });
}
