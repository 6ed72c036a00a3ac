// All cores use one buffer on the host. It only ever holds zeros, and each core has its own caches.
#include "bench/calibrate/emulation.hpp"

#include <algorithm>
#include <map>

#include "emulator/hosts/fibers.hpp"
#include "mpb/timings/timings.hpp"

namespace tilecast::bench::calibration {

namespace timings = mpb::timings;

std::string measure_table(const emulator::Job& job, std::size_t buffer_bytes) {
  std::vector<std::byte> buffer(buffer_bytes);
  std::string table;
  emulator::run_on_fibers(job, [&](emulator::Port& port) {
    timings::measure(port, [&table](std::string_view text) { table += text; }, buffer);
  });
  return table;
}

Replay::Replay(std::span<const Timing> timings, std::span<const mpb::Tile> tiles) {
  // Core 0 starts each trial, and a chip's reserved remote memory suffices from two cores on.
  std::map<int, int> numbers = {{0, 0}, {1, 0}};
  for (const Timing& timing : timings) {
    for (const int core : timing.trial.cores) numbers[core] = 0;
    buffer_.resize(std::max<std::size_t>(buffer_.size(), timing.trial.private_bytes()));
  }
  for (auto& [core, number] : numbers) {
    number = static_cast<int>(tiles_.size());
    tiles_.push_back(tiles[static_cast<std::size_t>(core)]);
  }
  for (const Timing& timing : timings) {
    trials_.push_back({timing.trial.kind, timing.trial.bytes, {}});
    for (const int core : timing.trial.cores) trials_.back().cores.add(numbers[core]);
  }
}

std::vector<mpb::Picoseconds> Replay::times_on(const emulator::Description& chip) {
  std::vector<mpb::Picoseconds> times;
  emulator::run_on_fibers({emulator::Floorplan(chip, 0, tiles_)}, [&](emulator::Port& port) {
    timings::Timer timer(port, buffer_, timings::Sampling::once);
    for (const timings::Trial& trial : trials_) {
      const mpb::Picoseconds time = timer.time(trial);
      if (port.core() == 0) times.push_back(time);
    }
  });
  return times;
}

}  // namespace tilecast::bench::calibration
