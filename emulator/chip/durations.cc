// Derives the planner's costs from a chip: the least time that each kind of access takes.
#include "emulator/chip/durations.hpp"

#include <algorithm>
#include <cstdint>

namespace tilecast::emulator {
namespace {

/// A line's share of the time for a full packet.
Picoseconds per_line(const Description& chip, Width width, std::uint64_t header = 0) {
  const std::uint64_t packet = chip.dma.ports > 0 ? chip.network.packet : chip.line;
  return width.time_for(static_cast<std::uint32_t>(packet + header)) /
         static_cast<Picoseconds>(packet / chip.line);
}

/// The time that a round trip spends entering and leaving the network.
Picoseconds entry_exit_time(const Description& chip) {
  return 2 * duration_of(chip.network.entry_cycles + chip.network.exit_cycles,
                         period_of(chip.network.clock_mhz));
}

void add_memory_costs(const Description& chip, mpb::Costs& costs) {
  const Picoseconds cycle = period_of(chip.core.clock_mhz);
  const CacheDescription& last = chip.l2.size != 0 ? chip.l2 : chip.l1;
  costs.memory_service = per_line(chip, memory_width(chip));
  costs.cache_bytes = last.size == 0 ? 0 : last.size - last.reserved;
  if (is_scratchpad(chip)) {
    costs.cache = costs.memory = {costs.memory_service, costs.memory_service};
    return;
  }

  Picoseconds access = memory_width(chip).time_for(static_cast<std::uint32_t>(chip.line)) +
                       chip.memory.latency_cycles * period_of(chip.memory.clock_mhz);
  if (!chip.memory.controllers.empty()) access += entry_exit_time(chip);
  costs.memory = {access + chip.memory.read_core_cycles * cycle,
                  access + chip.memory.write_core_cycles * cycle};
  costs.cache = costs.memory;
  if (last.size == 0) return;
  // A line is fetched before it is written, and written back when it leaves the cache.
  costs.memory.write += costs.memory.read;
  const Picoseconds hit = (chip.l1.size != 0 ? chip.l1 : chip.l2).cycles * cycle;
  costs.cache = {hit, hit};
  if (chip.l1.size == 0 || chip.l2.size == 0) return;
  costs.outer_cache = {chip.l2.cycles * cycle, chip.l2.cycles * cycle};
  costs.inner_cache_bytes = chip.l1.size - chip.l1.reserved;
}

mpb::PacketCosts packet_costs(const Description& chip) {
  const Picoseconds network_cycle = period_of(chip.network.clock_mhz);
  const auto header = static_cast<std::uint32_t>(chip.network.header);
  const double ack_rate = chip.dma.ack_bytes_per_cycle;
  const double ack_cycles = ack_rate > 0 ? static_cast<double>(chip.line) / ack_rate : 0;
  const std::uint64_t packet = chip.dma.ports > 0 ? chip.network.packet : chip.line;
  return {.lines = static_cast<std::uint32_t>(packet / chip.line),
          .header = header == 0 ? 0 : link_width(chip).time_for(header),
          .entry_and_exit = entry_exit_time(chip) / 2,
          .acknowledgement = duration_of(ack_cycles, network_cycle),
          .read_issue = chip.dma.get.issue_cycles * period_of(chip.core.clock_mhz),
          .read_startup = chip.dma.get.start_cycles * network_cycle + entry_exit_time(chip) / 2,
          .single_line = mpb_width(chip).time_for(static_cast<std::uint32_t>(chip.line)),
          .tile_links = chip.network.tile_links};
}

void add_least_times(const Description& chip, mpb::Costs& costs) {
  const Picoseconds cycle = period_of(chip.core.clock_mhz);
  const Picoseconds network_cycle = period_of(chip.network.clock_mhz);
  const Picoseconds one_way = entry_exit_time(chip) / 2;
  Picoseconds read_issue = costs.local_issue;
  if (chip.dma.ports > 0) {
    const DmaCosts& put = chip.dma.put;
    read_issue = chip.dma.get.issue_cycles * cycle;
    costs.least_write = put.issue_cycles * cycle + put.start_cycles * network_cycle + one_way;
    costs.least_read = read_issue + chip.dma.get.start_cycles * network_cycle + 2 * one_way;
  } else {
    // The line may lie in an MPB or in remote memory.
    const MemoryDescription& memory = chip.memory;
    const Picoseconds latency = memory.latency_cycles * period_of(memory.clock_mhz);
    const auto least = [&](int mpb_cycles, int memory_cycles) {
      return std::min(mpb_cycles * cycle,
                      memory_cycles * cycle + (memory.controllers.empty() ? 0 : latency));
    };
    // A line takes a cycle on its link at the least.
    costs.least_write = costs.local_issue + one_way + network_cycle +
                        least(chip.core.mpb_write_cycles, memory.write_core_cycles);
    costs.least_read =
        2 * one_way + network_cycle + least(chip.core.mpb_read_cycles, memory.read_core_cycles);
  }
  if (!chip.network.atomics) return;
  // An atomic takes effect halfway through its read.
  const Picoseconds trip = costs.least_read - (chip.dma.ports > 0 ? read_issue : 0);
  costs.least_write = std::min(costs.least_write, read_issue + trip / 2);
}

}  // namespace

bool is_scratchpad(const Description& chip) {
  return chip.dma.ports > 0 && chip.memory.controllers.empty() && chip.l1.size + chip.l2.size == 0;
}

double combine_cycles(const CombineDescription& combine, std::uint64_t bytes,
                      std::uint64_t element_bytes, bool floating) {
  const auto length = static_cast<double>(bytes);
  const double each = floating ? combine.float_cycles : combine.integer_cycles;
  const double by_rate = combine.bytes_per_cycle > 0 ? length / combine.bytes_per_cycle : 0;
  return std::max(each * length / static_cast<double>(element_bytes), by_rate);
}

mpb::Costs costs_of(const Description& chip) {
  const Picoseconds cycle = period_of(chip.core.clock_mhz);
  const Picoseconds network_cycle = period_of(chip.network.clock_mhz);
  mpb::Costs costs;
  costs.hop = duration_of(chip.network.hop_cycles, network_cycle);
  costs.reserve_hop = costs.hop + duration_of(chip.network.credit_cycles, network_cycle);
  costs.link_service = per_line(chip, link_width(chip), chip.network.header);
  costs.mpb_service = per_line(chip, mpb_width(chip));
  costs.combine_integers = duration_of(combine_cycles(chip.combine, chip.line, 8, false), cycle);
  costs.combine_floats = duration_of(combine_cycles(chip.combine, chip.line, 8, true), cycle);
  costs.local_issue = chip.core.overhead_cycles * cycle;
  costs.combine_cycle = cycle;
  costs.offload = {chip.offload.issue_factor, chip.offload.integer_factor,
                   chip.offload.float_factor};
  costs.packets = packet_costs(chip);
  add_memory_costs(chip, costs);
  add_least_times(chip, costs);

  if (chip.dma.ports == 0) {
    const Picoseconds access = entry_exit_time(chip) + costs.mpb_service;
    costs.issue = costs.local_issue;
    costs.mpb = {access + chip.core.mpb_read_cycles * cycle,
                 access + chip.core.mpb_write_cycles * cycle};
    return costs;
  }
  const DmaCosts& put = chip.dma.put;
  costs.issue = put.issue_cycles * cycle;
  costs.turn = put.turn_cycles * cycle;
  costs.setup = chip.dma.setup_cycles * cycle;
  costs.startup = put.start_cycles * network_cycle + entry_exit_time(chip) / 2;
  costs.mpb = {costs.mpb_service, costs.mpb_service};
  if (put.bytes_per_cycle > 0) {
    const double cycles = static_cast<double>(chip.line) / put.bytes_per_cycle;
    costs.port_service = duration_of(cycles, network_cycle);
  }
  return costs;
}

}  // namespace tilecast::emulator
