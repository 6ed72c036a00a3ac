#include "rma/group/group.hpp"

#include "base/hash/scramble.hpp"

namespace tilecast::rma {
namespace {

RankGrid find_grid(const Group& group) {
  const RankGrid one_row{.columns = group.size};
  if (!group.chip->topology.has_links()) return one_row;

  int per_tile = 1;
  while (per_tile < group.size && group.tile(per_tile) == group.tile(0)) ++per_tile;
  int per_row = per_tile;
  while (per_row < group.size && group.tile(per_row).y == group.tile(0).y) ++per_row;
  if (per_row % per_tile != 0 || group.size % per_row != 0) return one_row;

  for (int first = 0; first < group.size; first += per_row) {
    const int y = group.tile(first).y;
    for (int i = 0; i < per_row; ++i) {
      if (group.tile(first + i) != mpb::Tile{group.tile(i).x, y}) return one_row;
    }
  }
  return {.columns = per_row / per_tile, .rows = group.size / per_row, .per_tile = per_tile};
}

std::optional<mpb::TileRange> find_multicast_tiles(const Group& group) {
  const mpb::Chip& chip = *group.chip;
  if (!chip.capabilities.multicast || !chip.capabilities.atomics) return std::nullopt;
  mpb::TileRange tiles{group.tile(0), group.tile(0)};
  for (int rank = 1; rank < group.size; ++rank) tiles.extend_to(group.tile(rank));
  const auto inside = [&](mpb::Tile tile) { return tiles.contains(tile); };
  if (std::ranges::count_if(chip.tiles, inside) != group.size) return std::nullopt;
  return tiles;
}

}  // namespace

Group make_group(const mpb::Chip& chip, int size, std::span<const int> cores) {
  Group group{.chip = &chip, .size = size, .cores = cores, .grid = {}};
  group.grid = find_grid(group);
  group.multicast_tiles = find_multicast_tiles(group);
  group.digest = static_cast<std::uint64_t>(size);
  for (const int core : cores) {
    group.digest = base::scramble(group.digest * base::golden_step + static_cast<unsigned>(core));
  }
  return group;
}

}  // namespace tilecast::rma
