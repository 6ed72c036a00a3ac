#include "bench/calibrate/fitted_keys.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "emulator/chip/durations.hpp"

namespace tilecast::bench::calibration {
namespace {

using Kind = FittedKey::Kind;

/// A rate above this many bytes for each cycle is no limit.
constexpr double fastest_rate = 4096;

FittedKey cycles(std::string_view name, int& field, double least = 0) {
  return {.name = name, .field = &field, .least = least, .grain = 1};
}
FittedKey rate(std::string_view name, double& field) {
  return {name, &field, Kind::rate, 0.01, fastest_rate};
}
FittedKey width(std::string_view name, int& field) {
  return {name, &field, Kind::width, 1, 1024, 1};
}

/// Adds a clock, and the keys that count its cycles.
void add_clock(std::vector<FittedKey>& keys, std::string_view name, double& megahertz,
               std::vector<FittedKey> counting) {
  for (FittedKey& key : counting) key.clock = name;
  keys.insert(keys.end(), counting.begin(), counting.end());
  keys.push_back({name, &megahertz, Kind::clock, 1, 1e5});
}

void add_network_keys(emulator::Description& chip, std::vector<FittedKey>& keys) {
  emulator::NetworkDescription& network = chip.network;
  emulator::DmaDescription& dma = chip.dma;
  std::vector<FittedKey> counting = {
      width("network.mpb_bytes_per_cycle", network.mpb_bytes_per_cycle),
      width("network.link_bytes_per_cycle", network.link_bytes_per_cycle),
      {"network.entry_cycles", &network.entry_cycles},
      {"network.hop_cycles", &network.hop_cycles}};
  if (network.multicast) {
    counting.push_back(cycles("network.credit_cycles", network.credit_cycles, 1));
  }
  if (dma.ports > 0) {
    counting.insert(counting.end(), {cycles("dma.put_start_cycles", dma.put.start_cycles),
                                     cycles("dma.get_start_cycles", dma.get.start_cycles),
                                     rate("dma.put_bytes_per_cycle", dma.put.bytes_per_cycle),
                                     rate("dma.get_bytes_per_cycle", dma.get.bytes_per_cycle),
                                     rate("dma.reply_bytes_per_cycle", dma.reply_bytes_per_cycle),
                                     rate("dma.ack_bytes_per_cycle", dma.ack_bytes_per_cycle)});
    const auto line = static_cast<double>(chip.line);
    keys.push_back({"network.packet", &network.packet, Kind::choice, line, 32768, line});
  }
  add_clock(keys, "network.clock_mhz", network.clock_mhz, std::move(counting));
  keys.push_back({"network.header", &network.header, Kind::choice, 0, 64, 8});
  keys.push_back({"network.tile_links", &network.tile_links, Kind::choice, 0, 1, 1});
}

void add_core_keys(emulator::Description& chip, std::vector<FittedKey>& keys) {
  emulator::DmaDescription& dma = chip.dma;
  keys.insert(keys.end(), {cycles("core.overhead_cycles", chip.core.overhead_cycles, 1),
                           {"combine.integer_cycles", &chip.combine.integer_cycles, Kind::limit},
                           {"combine.float_cycles", &chip.combine.float_cycles, Kind::limit},
                           rate("combine.bytes_per_cycle", chip.combine.bytes_per_cycle)});
  if (dma.ports == 0) {
    keys.push_back(cycles("core.mpb_read_cycles", chip.core.mpb_read_cycles));
    keys.push_back(cycles("core.mpb_write_cycles", chip.core.mpb_write_cycles));
    return;
  }
  keys.insert(keys.end(), {cycles("dma.put_issue_cycles", dma.put.issue_cycles, 1),
                           cycles("dma.put_turn_cycles", dma.put.turn_cycles),
                           cycles("dma.get_issue_cycles", dma.get.issue_cycles, 1),
                           cycles("dma.get_turn_cycles", dma.get.turn_cycles),
                           cycles("dma.setup_cycles", dma.setup_cycles)});
}

void add_memory_keys(emulator::Description& chip, std::vector<FittedKey>& keys) {
  emulator::MemoryDescription& memory = chip.memory;
  std::vector<FittedKey> counting = {width("memory.bytes_per_cycle", memory.bytes_per_cycle)};
  if (!emulator::is_scratchpad(chip)) {
    counting.push_back(cycles("memory.latency_cycles", memory.latency_cycles));
    keys.push_back(cycles("memory.read_core_cycles", memory.read_core_cycles));
    keys.push_back(cycles("memory.write_core_cycles", memory.write_core_cycles));
  }
  add_clock(keys, "memory.clock_mhz", memory.clock_mhz, std::move(counting));
}

/// A size is whole sets, so the ways may change only if it is whole sets of the most ways.
void add_cache_keys(std::string_view size, std::string_view ways, emulator::CacheDescription& cache,
                    std::uint64_t line, std::vector<FittedKey>& keys) {
  if (cache.size == 0) return;
  auto set = static_cast<double>(line) * cache.ways;
  if (most_ways % cache.ways == 0 && cache.size % (line * most_ways) == 0) {
    set = static_cast<double>(line) * most_ways;
    keys.push_back({ways, &cache.ways, Kind::choice, 1, most_ways, 1});
  }
  const double least = (std::floor(static_cast<double>(cache.reserved) / set) + 1) * set;
  keys.push_back({size, &cache.size, Kind::size, least, std::floor((64 << 20) / set) * set, set});
}

}  // namespace

double FittedKey::get() const {
  return std::visit([](auto* value) { return static_cast<double>(*value); }, field);
}

void FittedKey::set(double value) const {
  std::visit([value]<class T>(T* target) { *target = static_cast<T>(value); }, field);
}

double FittedKey::legal(double value) const {
  if (kind == Kind::rate && (value <= 0 || value > most)) return 0;
  if (grain != 0) return std::clamp(std::round(value / grain) * grain, least, most);
  if (value < 0.001) return least;
  const double shift = std::pow(10, std::clamp(3 - std::floor(std::log10(value)), 0.0, 4.0));
  return std::clamp(std::round(value * shift) / shift, least, most);
}

double FittedKey::coordinate(double value) const {
  return (kind == Kind::rate || kind == Kind::clock) && value != 0 ? 1 / value : value;
}

double FittedKey::value_at(double coordinate) const {
  if (kind == Kind::clock && coordinate <= 0) return most;
  return legal(this->coordinate(coordinate));
}

double FittedKey::scale(double value) const {
  if (kind == Kind::clock) return coordinate(value) / 2;
  if (kind == Kind::rate) return coordinate(value) + 1.0 / 128;
  return value + (kind == Kind::limit ? 1 : 10);
}

std::vector<FittedKey> access_keys(emulator::Description& chip) {
  std::vector<FittedKey> keys;
  add_network_keys(chip, keys);
  add_core_keys(chip, keys);
  if (chip.l1.size != 0) {
    keys.push_back(cycles("l1.cycles", chip.l1.cycles));
  } else if (chip.l2.size != 0) {
    keys.push_back(cycles("l2.cycles", chip.l2.cycles));
  } else {
    add_memory_keys(chip, keys);
  }
  return keys;
}

std::vector<FittedKey> outer_memory_keys(emulator::Description& chip) {
  std::vector<FittedKey> keys;
  add_cache_keys("l1.size", "l1.ways", chip.l1, chip.line, keys);
  add_cache_keys("l2.size", "l2.ways", chip.l2, chip.line, keys);
  if (chip.l1.size != 0 && chip.l2.size != 0) keys.push_back(cycles("l2.cycles", chip.l2.cycles));
  if (!keys.empty()) add_memory_keys(chip, keys);
  return keys;
}

}  // namespace tilecast::bench::calibration
