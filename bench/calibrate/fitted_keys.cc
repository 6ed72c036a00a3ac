#include "bench/calibrate/fitted_keys.hpp"

#include <algorithm>
#include <cmath>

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
FittedKey clock(std::string_view name, double& field) {
  return {name, &field, Kind::clock, 1, 1e5};
}
FittedKey width(std::string_view name, int& field) {
  return {name, &field, Kind::width, 1, 1024, 1};
}

void add_dma_keys(emulator::Description& chip, std::vector<FittedKey>& keys) {
  emulator::DmaDescription& dma = chip.dma;
  const auto line = static_cast<double>(chip.line);
  keys.insert(keys.end(),
              {{"network.packet", &chip.network.packet, Kind::choice, line, 32768, line},
               cycles("dma.put_issue_cycles", dma.put.issue_cycles, 1),
               cycles("dma.put_turn_cycles", dma.put.turn_cycles),
               cycles("dma.put_start_cycles", dma.put.start_cycles),
               rate("dma.put_bytes_per_cycle", dma.put.bytes_per_cycle),
               cycles("dma.get_issue_cycles", dma.get.issue_cycles, 1),
               cycles("dma.get_turn_cycles", dma.get.turn_cycles),
               cycles("dma.get_start_cycles", dma.get.start_cycles),
               rate("dma.get_bytes_per_cycle", dma.get.bytes_per_cycle),
               cycles("dma.setup_cycles", dma.setup_cycles),
               rate("dma.reply_bytes_per_cycle", dma.reply_bytes_per_cycle),
               rate("dma.ack_bytes_per_cycle", dma.ack_bytes_per_cycle)});
  if (chip.network.multicast) {
    keys.push_back(cycles("network.credit_cycles", chip.network.credit_cycles, 1));
  }
}

void add_memory_keys(emulator::Description& chip, std::vector<FittedKey>& keys) {
  emulator::MemoryDescription& memory = chip.memory;
  keys.push_back(width("memory.bytes_per_cycle", memory.bytes_per_cycle));
  keys.push_back(clock("memory.clock_mhz", memory.clock_mhz));
  if (emulator::is_scratchpad(chip)) return;
  keys.push_back(cycles("memory.latency_cycles", memory.latency_cycles));
  keys.push_back(cycles("memory.read_core_cycles", memory.read_core_cycles));
  keys.push_back(cycles("memory.write_core_cycles", memory.write_core_cycles));
}

FittedKey cache_size(std::string_view name, emulator::CacheDescription& cache, std::uint64_t line) {
  const auto set = static_cast<double>(line) * cache.ways;
  const double least = (std::floor(static_cast<double>(cache.reserved) / set) + 1) * set;
  return {name, &cache.size, Kind::size, least, std::floor((64 << 20) / set) * set, set};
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
  if (kind == Kind::clock || kind == Kind::size) return coordinate(value) / 2;
  if (kind == Kind::rate) return coordinate(value) + 1.0 / 128;
  return value + (kind == Kind::limit ? 1 : 10);
}

std::vector<FittedKey> access_keys(emulator::Description& chip) {
  emulator::NetworkDescription& network = chip.network;
  std::vector<FittedKey> keys = {
      width("network.mpb_bytes_per_cycle", network.mpb_bytes_per_cycle),
      width("network.link_bytes_per_cycle", network.link_bytes_per_cycle),
      clock("network.clock_mhz", network.clock_mhz),
      {"network.entry_cycles", &network.entry_cycles},
      {"network.hop_cycles", &network.hop_cycles},
      {"network.header", &network.header, Kind::choice, 0, 128, 8},
      {"network.tile_links", &network.tile_links, Kind::choice, 0, 1, 1},
      cycles("core.overhead_cycles", chip.core.overhead_cycles, 1),
      {"combine.integer_cycles", &chip.combine.integer_cycles, Kind::limit},
      {"combine.float_cycles", &chip.combine.float_cycles, Kind::limit},
      rate("combine.bytes_per_cycle", chip.combine.bytes_per_cycle)};
  if (chip.dma.ports > 0) {
    add_dma_keys(chip, keys);
  } else {
    keys.push_back(cycles("core.mpb_read_cycles", chip.core.mpb_read_cycles));
    keys.push_back(cycles("core.mpb_write_cycles", chip.core.mpb_write_cycles));
  }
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
  if (chip.l1.size != 0) keys.push_back(cache_size("l1.size", chip.l1, chip.line));
  if (chip.l2.size != 0) keys.push_back(cache_size("l2.size", chip.l2, chip.line));
  if (keys.size() == 2) keys.push_back(cycles("l2.cycles", chip.l2.cycles));
  if (!keys.empty()) add_memory_keys(chip, keys);
  return keys;
}

}  // namespace tilecast::bench::calibration
