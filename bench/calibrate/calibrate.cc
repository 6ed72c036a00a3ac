// Two searches, each over its own keys and timings: first the short accesses, and then the memory
// beyond the innermost cache, whose trials take the emulator far longer.
#include "bench/calibrate/calibrate.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "bench/calibrate/emulation.hpp"
#include "bench/calibrate/structure.hpp"
#include "emulator/chip/durations.hpp"
#include "emulator/chip/floorplan.hpp"
#include "emulator/chip/keys.hpp"

namespace tilecast::bench::calibration {
namespace {

using emulator::Description;
using mpb::timings::Kind;
using mpb::timings::Trial;

/// It depends on no time. Copies of every size show where the caches end, so none is held out.
bool is_held_out(const Trial& trial) {
  if (trial.kind == Kind::exchange || (trial.kind == Kind::ring && trial.cores.size() > 2)) {
    return true;
  }
  return trial.kind != Kind::copy && trial.bytes != 0 && !std::has_single_bit(trial.bytes);
}

/// What is free for buffers in each cache, the innermost first.
std::vector<std::uint64_t> cache_capacities(const Description& chip) {
  std::vector<std::uint64_t> capacities;
  for (const emulator::CacheDescription& cache : {chip.l1, chip.l2}) {
    if (cache.size != 0) capacities.push_back(cache.size - cache.reserved);
  }
  return capacities;
}

// How much a trial counts in each search; 0 leaves it out.

double weight_as_access(const Trial& trial, const Description& chip) {
  const std::vector<std::uint64_t> caches = cache_capacities(chip);
  if (!caches.empty() && (trial.uses_remote_memory() || trial.private_bytes() > caches[0]))
    return 0;
  if (trial.kind != Kind::copy) return trial.kind == Kind::sweep ? 0 : 1;
  const std::uint32_t longest = chip.dma.ports > 0 ? 8192 : 1024;
  return std::has_single_bit(trial.bytes) && trial.bytes <= longest ? 1 : 0;
}

/// Of the long trials, those near the end of a cache tell all that the others do. Just past it, the
/// time depends on which lines share a set, so those count little.
double weight_in_outer_memory(const Trial& trial, const Description& chip) {
  if (trial.kind != Kind::copy && trial.kind != Kind::sweep)
    return trial.uses_remote_memory() ? 1 : 0;
  for (const std::uint64_t capacity : cache_capacities(chip)) {
    const double share = static_cast<double>(trial.private_bytes()) / static_cast<double>(capacity);
    if (trial.kind == Kind::sweep && share > 1.5 && share <= 3) return 1;
    if (trial.kind == Kind::copy && share > 0.9 && share <= 2) return share < 1.7 ? 0.1 : 1;
  }
  return 0;
}

class Fit {
 public:
  Fit(const Table& table, Calibration start)
      : table_(table), result_(std::move(start)), tiles_(tiles_on(result_.chip, table)) {}

  Calibration run() && {
    search(access_keys(result_.chip), weight_as_access);
    search(outer_memory_keys(result_.chip), weight_in_outer_memory);
    const auto times = Replay(table_.timings, tiles_).times_on(result_.chip);
    for (std::size_t row = 0; row < times.size(); ++row) {
      const Timing& timing = table_.timings[row];
      result_.comparisons.push_back({timing, times[row], is_held_out(timing.trial)});
    }
    return std::move(result_);
  }

 private:
  void search(std::vector<FittedKey> keys, double (*weight_of)(const Trial&, const Description&)) {
    Description& chip = result_.chip;
    std::erase_if(
        keys, [&](const FittedKey& key) { return result_.held.contains(std::string(key.name)); });
    std::vector<Timing> timings;
    Vector weights;
    for (const Timing& timing : table_.timings) {
      const double weight = is_held_out(timing.trial) ? 0 : weight_of(timing.trial, chip);
      if (weight == 0) continue;
      timings.push_back(timing);
      weights.push_back(weight);
    }
    if (keys.empty() || timings.empty()) return;

    // Costs are whole cycles, so an access of a few cycles must not count by its relative error.
    const auto slack = static_cast<double>(40 * emulator::period_of(chip.core.clock_mhz));
    Replay replay(timings, tiles_);
    const auto residuals = [&] {
      Vector errors;
      for (const mpb::Picoseconds time : replay.times_on(chip)) {
        const auto measured = static_cast<double>(timings[errors.size()].time);
        errors.push_back(weights[errors.size()] * (static_cast<double>(time) - measured) /
                         (measured + slack));
      }
      return errors;
    };
    const std::vector<Finding> findings = Search(keys, residuals).run();
    for (std::size_t index = 0; index < keys.size(); ++index) {
      result_.findings[std::string(keys[index].name)] = findings[index];
    }
  }

  const Table& table_;
  Calibration result_;
  std::vector<mpb::Tile> tiles_;
};

Calibration describe(const Table& table, const Start& start) {
  Description chip = start.chip;
  Calibration result;
  for (std::string& key : apply_description(table, chip)) result.described.insert(std::move(key));
  for (const std::string& key : start.held) {
    if (!result.described.contains(key)) continue;
    throw std::invalid_argument(key +
                                " comes from the port, so it cannot be held; --set changes it");
  }
  result.held = start.held;
  for (const std::string& setting : start.settings) {
    result.held.insert(emulator::canonical(setting.substr(0, setting.find('='))));
  }
  chip = emulator::parse_chip(print_chip(chip), "the chip of the timings", start.settings);
  if (chip.line != table.line_bytes || chip.mpb != table.mpb_bytes ||
      (table.capabilities.multicast && (!chip.network.multicast || chip.dma.ports == 0))) {
    throw std::invalid_argument(
        "the timings cannot be repeated with another line or mpb, or without their multicast; "
        "change these in the calibrated file");
  }
  result.chip = emulator::Floorplan(chip, table.cores, tiles_on(chip, table)).description();
  return result;
}

void add_cache(Description& chip, std::uint64_t bytes) {
  emulator::CacheDescription& cache = chip.l1.size == 0 ? chip.l1 : chip.l2;
  const std::uint64_t set = chip.line * static_cast<std::uint64_t>(std::lcm(cache.ways, most_ways));
  cache.size = (bytes + cache.reserved + set - 1) / set * set;
}

double fitted_loss(const Calibration& calibration) {
  double loss = 0;
  for (const Comparison& row : calibration.comparisons) {
    if (!row.held_out) loss += row.error() * row.error();
  }
  return loss;
}

}  // namespace

Calibration calibrate(const Table& table, const Start& start) {
  Calibration first = describe(table, start);
  if (!cache_capacities(first.chip).empty() || first.held.contains("l1.size") ||
      first.held.contains("l2.size")) {
    return Fit(table, std::move(first)).run();
  }
  for (const std::uint64_t end : cache_ends(table)) add_cache(first.chip, end);
  Calibration best = Fit(table, first).run();
  if (first.chip.l2.size == 0 && !first.chip.memory.controllers.empty()) {
    add_cache(first.chip, table.buffer_bytes);
    first.cache_outlasts_buffer = true;
    Calibration other = Fit(table, std::move(first)).run();
    if (fitted_loss(other) < fitted_loss(best) / 2) best = std::move(other);
  }
  // The size of a cache that was found is no starting value.
  for (auto& [key, finding] : best.findings) {
    if (key.ends_with(".size") && finding == Finding::unchanged) finding = Finding::loose;
  }
  return best;
}

}  // namespace tilecast::bench::calibration
