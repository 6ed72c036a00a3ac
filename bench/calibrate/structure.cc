#include "bench/calibrate/structure.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "emulator/chip/floorplan.hpp"

namespace tilecast::bench::calibration {
namespace {

/// The chip gets the cores that took part, and no others.
void lay_out(const Table& table, emulator::Description& chip) {
  std::map<std::pair<int, int>, int> cores;
  std::set<int> columns;
  std::set<int> rows;
  chip.cores_per_tile = 1;
  for (const auto [x, y] : table.tiles) {
    chip.cores_per_tile = std::max(chip.cores_per_tile, ++cores[{x, y}]);
    columns.insert(x);
    rows.insert(y);
  }
  chip.empty_columns.clear();
  chip.empty_rows.clear();
  chip.dead_tiles.clear();
  for (int x = 0; x < chip.grid.columns; ++x) {
    if (!columns.contains(x)) chip.empty_columns.push_back(x);
  }
  for (int y = 0; y < chip.grid.rows; ++y) {
    if (!rows.contains(y)) chip.empty_rows.push_back(y);
  }
  for (const int y : rows) {
    for (const int x : columns) {
      if (!cores.contains({x, y})) chip.dead_tiles.push_back({x, y});
    }
  }
}

}  // namespace

std::vector<std::string> apply_description(const Table& table, emulator::Description& chip) {
  chip.line = table.line_bytes;
  chip.mpb = table.mpb_bytes;
  chip.dma.ports = table.capabilities.dma_ports;
  chip.network.atomics = table.capabilities.atomics;
  chip.network.multicast = table.capabilities.multicast;
  std::vector<std::string> keys = {"mpb", "line", "dma.ports", "network.atomics",
                                   "network.multicast"};
  if (!table.topology.has_links()) return keys;

  const bool same_grid =
      chip.grid.columns == table.topology.columns && chip.grid.rows == table.topology.rows;
  chip.topology = table.topology.kind;
  chip.grid = {table.topology.columns, table.topology.rows};
  chip.dead_links = table.dead_links;
  chip.memory.controllers = table.controllers;
  using enum emulator::NetworkChoice;
  chip.network.choice = table.network == 0 ? first : (table.network == 1 ? second : shorter);
  keys.insert(keys.end(),
              {"topology", "grid", "dead_links", "memory.controllers", "network.choice"});

  // The benchmark may have run on a part of the chip that the user described.
  const auto has_room = [&](mpb::Tile tile) {
    return has_cores(chip, tile) && std::ranges::count(table.tiles, tile) <= chip.cores_per_tile;
  };
  if (same_grid && std::ranges::all_of(table.tiles, has_room)) return keys;
  lay_out(table, chip);
  keys.insert(keys.end(), {"cores_per_tile", "empty_columns", "empty_rows", "dead_tiles"});
  return keys;
}

std::vector<mpb::Tile> tiles_on(const emulator::Description& chip, const Table& table) {
  std::vector<mpb::Tile> tiles;
  if (table.topology.has_links()) tiles = table.tiles;
  return emulator::Floorplan(chip, table.cores, std::move(tiles)).tiles();
}

std::vector<std::uint64_t> cache_ends(const Table& table) {
  constexpr double least_rise = 1.2;
  constexpr double flat = 1.03;
  std::map<std::uint64_t, double> by_size;
  for (const auto& [trial, time] : table.timings) {
    if (trial.kind != mpb::timings::Kind::copy) continue;
    by_size[trial.private_bytes()] = static_cast<double>(time) / trial.bytes;
  }
  // Noise only adds time, so no size counts as slower than a larger one.
  std::vector<std::pair<std::uint64_t, double>> curve(by_size.begin(), by_size.end());
  for (std::size_t at = curve.size(); at > 1; --at) {
    curve[at - 2].second = std::min(curve[at - 2].second, curve[at - 1].second);
  }
  std::multimap<double, std::uint64_t, std::greater<>> by_rise;
  for (std::size_t foot = 0, top = 0; foot < curve.size(); foot = ++top) {
    while (top + 1 < curve.size() && curve[top + 1].second > flat * curve[top].second) ++top;
    const double rise = curve[top].second / curve[foot].second;
    if (rise > least_rise) by_rise.emplace(rise, curve[foot].first);
  }
  std::vector<std::uint64_t> ends;
  for (const auto& [rise, end] : by_rise) {
    if (ends.size() < 2) ends.push_back(end);
  }
  std::ranges::sort(ends);
  return ends;
}

}  // namespace tilecast::bench::calibration
