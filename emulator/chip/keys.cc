// The table of keys, and the rules that hold between their values.
#include "emulator/chip/keys.hpp"

#include <algorithm>
#include <cstdint>

#include "base/text/suggestion.hpp"
#include "emulator/chip/detour_tables.hpp"
#include "emulator/chip/floorplan.hpp"
#include "emulator/chip/values.hpp"

namespace tilecast::emulator {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;
constexpr int max_cycles = 1000000;

struct Key {
  std::string name;
  Value value;

  [[nodiscard]] std::string table() const { return name.substr(0, name.find('.') + 1); }
};

Value clock(double& megahertz) { return real_value(megahertz, 1, 100000); }
Value cycles(int& field) { return integer_value(field, 0, max_cycles); }
Value cycles(double& field) { return real_value(field, 0, max_cycles); }
Value width(int& bytes_per_cycle) { return integer_value(bytes_per_cycle, 1, 65536); }

/// In the order of a printed file.
std::vector<Key> keys_of(Description& chip) {
  return {
      {"format", format_value(chip.format)},
      {"name", name_value(chip.name)},
      {"topology", topology_value(chip.topology)},
      {"grid", grid_value(chip.grid)},
      {"empty_columns", indices_value(chip.empty_columns)},
      {"empty_rows", indices_value(chip.empty_rows)},
      {"dead_tiles", tiles_value(chip.dead_tiles)},
      {"dead_links", links_value(chip.dead_links)},
      {"cores_per_tile", integer_value(chip.cores_per_tile, 1, 64)},
      {"mpb", size_value(chip.mpb, 512, 16 * mebibyte)},
      {"line", size_value(chip.line, 32, mpb::max_line_bytes)},
      {"core.clock_mhz", clock(chip.core.clock_mhz)},
      {"core.clock_divider", integer_value(chip.core.clock_divider, 0, 64)},
      {"core.overhead_cycles", integer_value(chip.core.overhead_cycles, 1, max_cycles)},
      {"core.mpb_read_cycles", cycles(chip.core.mpb_read_cycles)},
      {"core.mpb_write_cycles", cycles(chip.core.mpb_write_cycles)},
      {"compute.instruction_cycles", cycles(chip.compute.instruction_cycles)},
      {"compute.call_instructions", integer_value(chip.compute.call_instructions, 0, max_cycles)},
      {"compute.flop_cycles", cycles(chip.compute.flop_cycles)},
      {"compute.bytes_per_cycle", rate_value(chip.compute.bytes_per_cycle)},
      {"combine.integer_cycles", cycles(chip.combine.integer_cycles)},
      {"combine.float_cycles", cycles(chip.combine.float_cycles)},
      {"combine.bytes_per_cycle", rate_value(chip.combine.bytes_per_cycle)},
      {"network.model", model_value(chip.network.model)},
      {"network.choice", choice_value(chip.network.choice)},
      {"network.clock_mhz", clock(chip.network.clock_mhz)},
      {"network.entry_cycles", cycles(chip.network.entry_cycles)},
      {"network.hop_cycles", cycles(chip.network.hop_cycles)},
      {"network.exit_cycles", cycles(chip.network.exit_cycles)},
      {"network.link_bytes_per_cycle", width(chip.network.link_bytes_per_cycle)},
      {"network.mpb_bytes_per_cycle", width(chip.network.mpb_bytes_per_cycle)},
      {"network.header", size_value(chip.network.header, 0, 1024)},
      {"network.packet", size_value(chip.network.packet, 32, mebibyte)},
      {"network.tile_links", truth_value(chip.network.tile_links)},
      {"network.credit_cycles", integer_value(chip.network.credit_cycles, 1, max_cycles)},
      {"network.atomics", truth_value(chip.network.atomics)},
      {"network.multicast", truth_value(chip.network.multicast)},
      {"network.backoff_cycles", integer_value(chip.network.backoff_cycles, 1, max_cycles)},
      {"flit.request_channels", integer_value(chip.flit.request_channels, 1, 64)},
      {"flit.answer_channels", integer_value(chip.flit.answer_channels, 1, 64)},
      {"flit.buffer_flits", integer_value(chip.flit.buffer_flits, 1, 65536)},
      {"flit.pool_flits", integer_value(chip.flit.pool_flits, 0, 65536)},
      {"flit.run_flits", integer_value(chip.flit.run_flits, 1, 256)},
      {"flit.open_requests", integer_value(chip.flit.open_requests, 0, 65536)},
      {"dma.ports", integer_value(chip.dma.ports, 0, 4)},
      {"dma.put_issue_cycles", integer_value(chip.dma.put.issue_cycles, 1, max_cycles)},
      {"dma.put_turn_cycles", cycles(chip.dma.put.turn_cycles)},
      {"dma.put_start_cycles", cycles(chip.dma.put.start_cycles)},
      {"dma.put_bytes_per_cycle", rate_value(chip.dma.put.bytes_per_cycle)},
      {"dma.get_issue_cycles", integer_value(chip.dma.get.issue_cycles, 1, max_cycles)},
      {"dma.get_turn_cycles", cycles(chip.dma.get.turn_cycles)},
      {"dma.get_start_cycles", cycles(chip.dma.get.start_cycles)},
      {"dma.get_bytes_per_cycle", rate_value(chip.dma.get.bytes_per_cycle)},
      {"dma.setup_cycles", cycles(chip.dma.setup_cycles)},
      {"dma.reply_bytes_per_cycle", rate_value(chip.dma.reply_bytes_per_cycle)},
      {"dma.ack_bytes_per_cycle", rate_value(chip.dma.ack_bytes_per_cycle)},
      {"l1.size", size_value(chip.l1.size, 0, 64 * mebibyte)},
      {"l1.ways", integer_value(chip.l1.ways, 1, 64)},
      {"l1.reserved", size_value(chip.l1.reserved, 0, 64 * mebibyte)},
      {"l1.cycles", cycles(chip.l1.cycles)},
      {"l2.size", size_value(chip.l2.size, 0, 64 * mebibyte)},
      {"l2.ways", integer_value(chip.l2.ways, 1, 64)},
      {"l2.reserved", size_value(chip.l2.reserved, 0, 64 * mebibyte)},
      {"l2.cycles", cycles(chip.l2.cycles)},
      {"memory.size", size_value(chip.memory.size, 0, mebibyte * mebibyte)},
      {"memory.controllers", tiles_value(chip.memory.controllers)},
      {"memory.clock_mhz", clock(chip.memory.clock_mhz)},
      {"memory.bytes_per_cycle", width(chip.memory.bytes_per_cycle)},
      {"memory.latency_cycles", cycles(chip.memory.latency_cycles)},
      {"memory.read_core_cycles", cycles(chip.memory.read_core_cycles)},
      {"memory.write_core_cycles", cycles(chip.memory.write_core_cycles)},
      {"offload.issue_factor", integer_value(chip.offload.issue_factor, 0, 1000)},
      {"offload.integer_factor", integer_value(chip.offload.integer_factor, 1, 1000)},
      {"offload.float_factor", integer_value(chip.offload.float_factor, 1, 1000)},
      {"link.latency_ns", real_value(chip.link.latency_ns, 0, 1e9)},
      {"link.bytes_per_ns", real_value(chip.link.bytes_per_ns, 0.001, 1e6)},
  };
}

/// The keys of the same table, or else those of the top level.
std::string keys_beside(const std::vector<Key>& keys, const std::string& name) {
  const auto in_table = [&name](const Key& key) {
    return !key.table().empty() && (name + '.').starts_with(key.table());
  };
  const bool known_table = std::any_of(keys.begin(), keys.end(), in_table);
  std::string list;
  std::string previous;
  for (const Key& key : keys) {
    if (known_table && !in_table(key)) continue;
    const std::string shown = known_table || key.table().empty() ? key.name : key.table() + '*';
    if (shown != previous) list += (list.empty() ? "" : ", ") + shown;
    previous = shown;
  }
  return list;
}

Conflict grid_conflict(const Description& chip) {
  const GridSize grid = chip.grid;
  const std::string within =
      grid.columns == 0 ? "needs a grid of a fixed size"
                        : "must lie within the grid, which is " + std::to_string(grid.columns) +
                              'x' + std::to_string(grid.rows) + " and counts from 0";
  for (const int column : chip.empty_columns) {
    if (column >= grid.columns) return {"empty_columns", within};
  }
  for (const int row : chip.empty_rows) {
    if (row >= grid.rows) return {"empty_rows", within};
  }
  for (const Tile tile : chip.memory.controllers) {
    if (tile.x >= grid.columns || tile.y >= grid.rows) return {"memory.controllers", within};
  }
  // A grid that is fitted to a job grows to hold what is dead.
  const auto outside = [grid](Tile tile) {
    return grid.columns != 0 && (tile.x >= grid.columns || tile.y >= grid.rows);
  };
  if (std::ranges::any_of(chip.dead_tiles, outside)) return {"dead_tiles", within};
  if (std::ranges::any_of(chip.dead_links, outside)) return {"dead_links", within};
  if (grid.columns * grid.rows > 4 * max_cores) {
    return {"grid", "gives " + std::to_string(grid.columns * grid.rows) +
                        " routers; a chip may have " + std::to_string(4 * max_cores) + ", with " +
                        std::to_string(max_cores) + " cores"};
  }
  const int cores = capacity(chip);
  if (cores < 1 || cores > max_cores) {
    return {"grid", "gives " + std::to_string(cores) + " cores; a chip may have from 1 to " +
                        std::to_string(max_cores)};
  }
  return {};
}

Conflict cache_conflict(const std::string& table, const CacheDescription& cache,
                        std::uint64_t line) {
  const std::uint64_t set = line * static_cast<std::uint64_t>(cache.ways);
  if (cache.size % set != 0) {
    return {table + "size", "must be a multiple of line times ways, " + std::to_string(set)};
  }
  if (cache.size != 0 && cache.reserved >= cache.size) {
    return {table + "reserved", "must be less than the size, " + std::to_string(cache.size)};
  }
  return {};
}

}  // namespace

std::vector<std::string> key_names() {
  Description chip;
  std::vector<std::string> names;
  for (const Key& key : keys_of(chip)) names.push_back(key.name);
  return names;
}

void assign(Description& chip, const Entry& entry) {
  const std::string name = canonical(entry.key);
  const std::vector<Key> keys = keys_of(chip);
  for (const Key& key : keys) {
    if (key.name != name) continue;
    if (key.value.read(entry.value)) return;
    throw std::invalid_argument(entry.origin + ": " + name + " must be " + key.value.allowed +
                                ", not '" + entry.value + "'");
  }
  throw std::invalid_argument(entry.origin + ": there is no key '" + entry.key + "'; allowed are " +
                              keys_beside(keys, name) +
                              std::string(base::did_you_mean(name, keys, &Key::name).view()));
}

Conflict find_conflict(const Description& chip) {
  const std::string whole_lines = "must be a multiple of line, " + std::to_string(chip.line);
  if (chip.line != 32 && chip.line != 64) return {"line", "must be 32 or 64"};
  if (chip.mpb % chip.line != 0) return {"mpb", whole_lines};
  if (chip.dma.ports > 0 && chip.network.packet % chip.line != 0) {
    return {"network.packet", whole_lines};
  }
  for (const Conflict& conflict : {grid_conflict(chip), cache_conflict("l1.", chip.l1, chip.line),
                                   cache_conflict("l2.", chip.l2, chip.line)}) {
    if (!conflict.key.empty()) return conflict;
  }
  try {
    if (chip.grid.columns != 0) static_cast<void>(DetourTables(chip));
  } catch (const DeadLinksError& error) {
    return {"dead_links", error.what()};
  }
  return {};
}

std::string print_chip(const Description& chip) {
  Description copy = chip;
  std::string file;
  std::string table;
  for (const Key& key : keys_of(copy)) {
    if (key.table() != table) {
      table = key.table();
      file += "\n[" + table.substr(0, table.size() - 1) + "]\n";
    }
    file += key.name.substr(table.size()) + " = " + key.value.write() + '\n';
  }
  return file;
}

}  // namespace tilecast::emulator
