// The cores are fibers, so they share a `Trial` without locks and without emulated accesses.
#include "bench/measure/emulated.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "bench/measure/loop.hpp"
#include "bench/sweep/worker.hpp"
#include "collectives/registry/registry.hpp"
#include "emulator/chip/durations.hpp"
#include "lib/start/emulated/simulate.hpp"
#include "lib/start/launch/launch_info.hpp"

namespace tilecast::bench {
namespace {

using mpb::Picoseconds;

/// Repetitions start at multiples of this, so each meets the same noise in every row. It is a
/// second and an odd fraction, so that it falls at a new phase of the noise's period each time.
constexpr Picoseconds starting_interval = 1'000'618'033'989;

emulator::Job job_for(const Point& point) {
  std::vector<mpb::Tile> tiles;
  if (!point.tiles.empty()) tiles = emulator::parse_tiles(point.tiles);
  if (!point.tiles.empty() && tiles.size() != 2) {
    throw std::invalid_argument("--tiles names two tiles, such as 0,0:5,3");
  }
  emulator::Description chip = emulator::load_chip(point.chip, assignments(point.settings));
  // A tile with one core can still put to its own MPB.
  if (!tiles.empty() && tiles[0] == tiles[1] && chip.cores_per_tile == 1) tiles.pop_back();
  const int cores = tiles.empty() ? point.cores : 0;
  emulator::Job job{emulator::Floorplan(std::move(chip), cores, std::move(tiles)),
                    {.seed = point.seed, .offload = point.progress == "engine"}};
  if (!point.noise.empty()) job.conditions.noise = emulator::parse_noise(point.noise);
  check_job(job);
  return job;
}

class Trial {
 public:
  explicit Trial(const Point& point)
      : point_(point), times_us_(static_cast<std::size_t>(point.repetitions)) {}

  void run_core(Team& world, emulator::Port& port) {
    if (!expected_) predict(world);
    if (!expected_->refusal.empty()) return;
    if (point_.cold && is_collective(cell_of(point_).op)) {
      with_loop(world, warm_up_, 1, [](auto& loop) { loop.run(1, Coverage::whole); });
    }
    with_loop(world, point_, 1, [&](auto& loop) {
      const bool round_trips = cell_of(point_).op == PairOp::pingpong && !point_.cold;
      if (!point_.cold) loop.run(round_trips ? 2 : 1, Coverage::whole);
      for (double& longest : times_us_) {
        const double time = round_trips ? time_round_trip(loop, port) / 2 : time_call(loop, port);
        longest = std::max(longest, time / 1e6);
      }
    });
  }

  [[nodiscard]] Row result(const emulator::Description& chip) const {
    if (!expected_->refusal.empty()) throw Inapplicable(expected_->refusal);
    Row row{.point = point_, .chosen = expected_->chosen, .bound_us = expected_->bound_us};
    summarize(times_us_, row);
    const auto cycle = static_cast<double>(emulator::period_of(chip.core.clock_mhz));
    row.cycles = std::llround(row.time_us * 1e6 / cycle);
    return row;
  }

 private:
  /// A cold point warms up with a call of only one element. That call pays for laying out the MPB,
  /// which a team does once for each protocol and not in each call.
  void predict(const Team& world) {
    expected_ = forecast(world, point_);
    if (!point_.cold) return;
    warm_up_ = point_;
    warm_up_.bytes = std::min<std::uint64_t>(point_.bytes, sizeof(double));
    if (!forecast(world, warm_up_).refusal.empty()) warm_up_.algorithm = "auto";
  }

  template <class Loop>
  double time_call(Loop& loop, emulator::Port& port) const {
    loop.prepare(Coverage::whole);
    if (point_.cold) port.forget_caches();
    const Picoseconds start = port.align(starting_interval);
    loop.call();
    const Picoseconds end = port.now();
    port.align();  // So that checking a put's data does not disturb the put.
    loop.finish(Coverage::whole);
    return static_cast<double>(end - start);
  }

  /// As on hardware: by core 0's clock, and straight after another round trip.
  template <class Loop>
  static double time_round_trip(Loop& loop, emulator::Port& port) {
    port.align(starting_interval);
    loop.run(2, Coverage::whole);
    const Picoseconds start = port.now();
    loop.run(2, Coverage::whole);
    return port.core() == 0 ? static_cast<double>(port.now() - start) : 0;
  }

  const Point& point_;
  Point warm_up_;
  std::optional<Forecast> expected_;
  std::vector<double> times_us_;  ///< By repetition.
};

}  // namespace

Platform emulated_platform(const Point& point) {
  const emulator::Floorplan floorplan = job_for(point).floorplan;
  return {floorplan.cores(), print_chip(floorplan.description())};
}

Row measure_emulated(const Point& point) {
  return measure_with(point, collectives::builtin_registry);
}

Row measure_with(const Point& point, const collectives::Registry& registry,
                 const std::vector<std::string>& algorithms) {
  const emulator::Job job = job_for(point);
  Trial trial(point);
  const auto run_core = [&](lib::Backend& backend, emulator::Port& port) {
    Team world(backend.world());
    trial.run_core(world, port);
    return 0;
  };
  emulated::simulate(job, run_core,
                     {.algorithms = hosted::join_algorithms(algorithms), .registry = &registry});
  return trial.result(job.floorplan.description());
}

}  // namespace tilecast::bench
