// Where a job runs on a chip: the tile of each of its cores.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "emulator/chip/description.hpp"
#include "emulator/chip/detour_tables.hpp"

namespace tilecast::emulator {

bool has_cores(const Description& chip, Tile tile);
/// The most cores that a job may have on this chip.
int capacity(const Description& chip);

class Floorplan {
 public:
  /// The cores take `tiles`, one entry each, or else the chip's tiles row by row. With 0 `cores`
  /// there are as many as `tiles` names, or as the chip has; 64 if its grid is fitted to the job.
  /// Throws std::invalid_argument if they do not fit.
  explicit Floorplan(Description chip, int cores = 0, std::vector<Tile> tiles = {});

  /// Its grid has a fixed size, even if the file said "auto".
  [[nodiscard]] const Description& description() const { return chip_; }
  [[nodiscard]] int cores() const { return static_cast<int>(tiles_.size()); }
  [[nodiscard]] const std::vector<Tile>& tiles() const { return tiles_; }
  [[nodiscard]] Tile tile(int core) const { return tiles_[static_cast<std::size_t>(core)]; }

  /// What the library and the planner know of the chip. It points into this floorplan.
  [[nodiscard]] mpb::Chip chip() const;

 private:
  void fill_rows(int cores);
  void check_tiles() const;

  Description chip_;
  std::vector<Tile> tiles_;
  std::shared_ptr<const DetourTables> detours_;
};

}  // namespace tilecast::emulator
