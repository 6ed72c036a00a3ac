// The table of keys, and the rules that hold between their values.
#include "emulator/chip/keys.hpp"

#include <algorithm>
#include <cstdint>

#include "base/text/suggestion.hpp"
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
  std::vector<Key> keys;
  const auto add = [&keys](std::string name, Value value) {
    keys.push_back({std::move(name), std::move(value)});
  };
  const auto add_dma = [&add](const std::string& prefix, DmaCosts& costs) {
    add(prefix + "issue_cycles", integer_value(costs.issue_cycles, 1, max_cycles));
    add(prefix + "start_cycles", cycles(costs.start_cycles));
    add(prefix + "bytes_per_cycle", rate_value(costs.bytes_per_cycle));
  };
  const auto add_cache = [&add](const std::string& prefix, CacheDescription& cache) {
    add(prefix + "size", size_value(cache.size, 0, 64 * mebibyte));
    add(prefix + "ways", integer_value(cache.ways, 1, 64));
    add(prefix + "reserved", size_value(cache.reserved, 0, 64 * mebibyte));
    add(prefix + "cycles", cycles(cache.cycles));
  };

  add("format", format_value(chip.format));
  add("name", name_value(chip.name));
  add("topology", topology_value(chip.topology));
  add("grid", grid_value(chip.grid));
  add("empty_columns", indices_value(chip.empty_columns));
  add("empty_rows", indices_value(chip.empty_rows));
  add("cores_per_tile", integer_value(chip.cores_per_tile, 1, 64));
  add("mpb", size_value(chip.mpb, 512, 16 * mebibyte));
  add("line", size_value(chip.line, 32, mpb::max_line_bytes));
  add("core.clock_mhz", clock(chip.core.clock_mhz));
  add("core.clock_divider", integer_value(chip.core.clock_divider, 0, 64));
  add("core.overhead_cycles", integer_value(chip.core.overhead_cycles, 1, max_cycles));
  add("core.mpb_read_cycles", cycles(chip.core.mpb_read_cycles));
  add("core.mpb_write_cycles", cycles(chip.core.mpb_write_cycles));
  add("combine.integer_cycles", cycles(chip.combine.integer_cycles));
  add("combine.float_cycles", cycles(chip.combine.float_cycles));
  add("combine.bytes_per_cycle", rate_value(chip.combine.bytes_per_cycle));
  add("network.clock_mhz", clock(chip.network.clock_mhz));
  add("network.entry_cycles", cycles(chip.network.entry_cycles));
  add("network.hop_cycles", cycles(chip.network.hop_cycles));
  add("network.exit_cycles", cycles(chip.network.exit_cycles));
  add("network.link_bytes_per_cycle", width(chip.network.link_bytes_per_cycle));
  add("network.mpb_bytes_per_cycle", width(chip.network.mpb_bytes_per_cycle));
  add("network.header", size_value(chip.network.header, 0, 1024));
  add("network.packet", size_value(chip.network.packet, 32, mebibyte));
  add("dma.ports", integer_value(chip.dma.ports, 0, 4));
  add_dma("dma.put_", chip.dma.put);
  add_dma("dma.get_", chip.dma.get);
  add_cache("l1.", chip.l1);
  add_cache("l2.", chip.l2);
  add("memory.controllers", tiles_value(chip.memory.controllers));
  add("memory.clock_mhz", clock(chip.memory.clock_mhz));
  add("memory.bytes_per_cycle", width(chip.memory.bytes_per_cycle));
  add("memory.latency_cycles", cycles(chip.memory.latency_cycles));
  add("memory.read_core_cycles", cycles(chip.memory.read_core_cycles));
  add("memory.write_core_cycles", cycles(chip.memory.write_core_cycles));
  add("offload.issue_factor", integer_value(chip.offload.issue_factor, 0, 1000));
  add("offload.integer_factor", integer_value(chip.offload.integer_factor, 1, 1000));
  add("offload.float_factor", integer_value(chip.offload.float_factor, 1, 1000));
  add("link.latency_ns", real_value(chip.link.latency_ns, 0, 1e9));
  add("link.bytes_per_ns", real_value(chip.link.bytes_per_ns, 0.001, 1e6));
  return keys;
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
