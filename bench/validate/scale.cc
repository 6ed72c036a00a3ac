// Measures the emulator's host time and memory as chips grow: `bazel run //bench/validate:scale`.
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <vector>

#include "lib/start/emulated/simulate.hpp"

namespace tilecast::bench {
namespace {

struct Case {
  const char* chip = "";
  int cores = 0;
  std::size_t bytes = 0;
  const char* algorithm = "auto";
};

/// A barrier, and then a checked broadcast.
int barrier_and_broadcast(Team& world, const Case& run) {
  std::vector<char> data(run.bytes, world.rank() == 0 ? 'x' : ' ');
  world.barrier();
  world.broadcast(data, 0, {.algorithm = run.algorithm});
  return std::count(data.begin(), data.end(), 'x') == std::ssize(data) ? 0 : 1;
}

void measure(const Case& run) {
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  const emulator::Job job = {
      emulator::Floorplan(emulator::load_chip(run.chip, {"mpb=8K"}), run.cores)};
  const emulator::Statistics statistics =
      emulated::simulate(job, [&run](lib::Backend& backend, emulator::Port& /*port*/) {
        Team world(backend.world());
        return barrier_and_broadcast(world, run);
      });
  const double cpu = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  std::uint64_t line_hops = 0;
  for (const emulator::LinkUsage& link : statistics.links) {
    line_hops += link.usage.bytes / job.floorplan.description().line;
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{:<6}{:>7}{:>9}  {:<10}{:>10}{:>9.2f}{:>8.2f}{:>12.1f}{:>10}\n", run.chip, run.cores,
             run.bytes, run.algorithm, statistics.cycles, elapsed.count(), cpu,
             cpu * 1e9 / static_cast<double>(line_hops), usage.ru_maxrss >> 10);
  static_cast<void>(std::fflush(stdout));
}

}  // namespace
}  // namespace tilecast::bench

int main() {
  fmt::print("A barrier and a broadcast, with 8 KiB MPBs, in one process. The peak is so far.\n");
  fmt::print(
      "chip    cores    bytes  algorithm     cycles   host s   CPU s  ns/line-hop  peak MiB\n");
  for (const tilecast::bench::Case& run : {tilecast::bench::Case{"scc", 48, 1 << 20},
                                           {"scc", 48, 1 << 20, "oc:k=7"},
                                           {"mesh", 100, 16 << 10, "binomial"},
                                           {"mesh", 1024, 16 << 10, "binomial"},
                                           {"mesh", 10000, 16 << 10, "binomial"},
                                           {"mesh", 16384, 1 << 10}}) {
    tilecast::bench::measure(run);
  }
}
