// Fits a grid to a job, and puts the job's cores on its tiles.
#include "emulator/chip/floorplan.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <stdexcept>

#include "base/text/text.hpp"
#include "emulator/chip/durations.hpp"

namespace tilecast::emulator {
namespace {

constexpr int default_side = 8;
constexpr std::uint64_t max_mpb_bytes = std::uint64_t{4} << 30;

template <class... Words>
void require(bool condition, const Words&... words) {
  if (!condition) throw std::invalid_argument(std::string(base::Text(words...).view()));
}

std::vector<Tile> tiles_with_cores(const Description& chip) {
  std::vector<Tile> tiles;
  for (int y = 0; y < chip.grid.rows; ++y) {
    for (int x = 0; x < chip.grid.columns; ++x) {
      if (has_cores(chip, {x, y})) tiles.push_back({x, y});
    }
  }
  return tiles;
}

/// A full rectangle if one is at most twice as wide as high, or else a square with spare tiles.
GridSize grid_for(int tiles) {
  int side = 1;
  while (side * side < tiles) ++side;
  for (int columns = side; columns * columns <= 2 * tiles; ++columns) {
    if (tiles % columns == 0) return {columns, tiles / columns};
  }
  return {side, (tiles + side - 1) / side};
}

GridSize grid_covering(GridSize grid, const std::vector<Tile>& tiles) {
  for (const Tile tile : tiles) {
    grid = {std::max(grid.columns, tile.x + 1), std::max(grid.rows, tile.y + 1)};
  }
  return grid;
}

/// The grid for a job on a chip that fits its grid to each.
GridSize fitted_grid(const Description& chip, int cores, const std::vector<Tile>& tiles) {
  GridSize grid = grid_covering({default_side, default_side}, tiles);
  if (tiles.empty() && cores > 0) {
    grid =
        grid_for((cores - 1) / chip.cores_per_tile + 1 + static_cast<int>(chip.dead_tiles.size()));
  }
  return grid_covering(grid_covering(grid, chip.dead_tiles), chip.dead_links);
}

mpb::Direction default_hint(NetworkChoice choice) {
  if (choice == NetworkChoice::shorter) return mpb::Direction::any;
  return choice == NetworkChoice::first ? mpb::Direction::east : mpb::Direction::north;
}

}  // namespace

bool has_cores(const Description& chip, Tile tile) {
  return tile.x >= 0 && tile.x < chip.grid.columns && tile.y >= 0 && tile.y < chip.grid.rows &&
         std::ranges::count(chip.empty_columns, tile.x) == 0 &&
         std::ranges::count(chip.empty_rows, tile.y) == 0 &&
         std::ranges::count(chip.dead_tiles, tile) == 0;
}

int capacity(const Description& chip) {
  if (chip.grid.columns == 0) return max_cores;
  return static_cast<int>(tiles_with_cores(chip).size()) * chip.cores_per_tile;
}

Floorplan::Floorplan(Description chip, int cores, std::vector<Tile> tiles)
    : chip_(std::move(chip)), tiles_(std::move(tiles)) {
  const int most = capacity(chip_);
  if (cores == 0) cores = static_cast<int>(tiles_.size());
  if (chip_.grid.columns == 0 && cores <= most) {
    chip_.grid = fitted_grid(chip_, cores, tiles_);
    require((chip_.dead_tiles.empty() && chip_.dead_links.empty()) || capacity(chip_) <= most,
            "the dead tiles and links need a grid of ", chip_.grid.columns, 'x', chip_.grid.rows,
            ", and a chip has at most ", most, " cores");
  }
  if (cores == 0) cores = capacity(chip_);
  require(cores >= 1 && cores <= most, "the chip ", chip_.name, " takes from 1 to ", most,
          " cores, not ", cores);
  require(chip_.mpb * static_cast<std::uint64_t>(cores) <= max_mpb_bytes, cores, " MPBs of ",
          chip_.mpb, " bytes pass the limit of 4 GiB in all; try --set mpb=8K");
  if (tiles_.empty()) {
    fill_rows(cores);
  } else {
    require(cores == this->cores(), cores, " cores need a tile each, but ", tiles_.size(),
            " tiles are named");
    check_tiles();
  }
  try {
    detours_ = std::make_shared<DetourTables>(chip_);
  } catch (const DeadLinksError& error) {
    require(false, "on a grid of ", chip_.grid.columns, 'x', chip_.grid.rows, ", dead_links ",
            error.what());
  }
}

void Floorplan::fill_rows(int cores) {
  for (const Tile tile : tiles_with_cores(chip_)) {
    tiles_.insert(tiles_.end(), static_cast<std::size_t>(chip_.cores_per_tile), tile);
  }
  tiles_.resize(static_cast<std::size_t>(cores));
}

void Floorplan::check_tiles() const {
  const base::Text grid(chip_.grid.columns, 'x', chip_.grid.rows);
  require(capacity(chip_) <= max_cores, "these tiles need a grid of ", grid,
          ", and a chip has at most ", max_cores, " cores");
  std::map<std::pair<int, int>, int> named;
  for (const auto [x, y] : tiles_) {
    require(x >= 0 && x < chip_.grid.columns && y >= 0 && y < chip_.grid.rows, "tile ", x, ',', y,
            " is outside the ", grid, " grid of ", chip_.name, "; try --set grid=COLUMNSxROWS");
    require(std::ranges::count(chip_.dead_tiles, Tile{x, y}) == 0, "tile ", x, ',', y,
            " has no core, because it is among dead_tiles");
    require(has_cores(chip_, {x, y}), "tile ", x, ',', y, " of ", chip_.name,
            " has no core, because it is in empty_columns or empty_rows");
    require(++named[{x, y}] <= chip_.cores_per_tile, "tile ", x, ',', y,
            " is named more often than it has cores, which is ", chip_.cores_per_tile);
  }
}

mpb::Chip Floorplan::chip() const {
  return {.cores = cores(),
          .mpb_bytes = static_cast<std::uint32_t>(chip_.mpb),
          .line_bytes = static_cast<std::uint32_t>(chip_.line),
          .topology = {chip_.topology, chip_.grid.columns, chip_.grid.rows, chip_.dma.ports > 1,
                       default_hint(chip_.network.choice), detours_->view()},
          .tiles = tiles_,
          .controllers = chip_.memory.controllers,
          .capabilities = {.dma_ports = chip_.dma.ports,
                           .posted_writes = chip_.dma.ports > 0,
                           .shared_memory = true,
                           .remote_memory = true,
                           .atomics = chip_.network.atomics,
                           .multicast = chip_.network.multicast && chip_.dma.ports > 0,
                           .zero_copy = is_scratchpad(chip_),
                           .clock_control = true,
                           .virtual_time = true},
          .processors = cores(),
          .costs = costs_of(chip_)};
}

}  // namespace tilecast::emulator
