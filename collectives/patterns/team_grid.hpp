// Where a team's cores lie, for the schedules that are computed as tables.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "base/memory/arena.hpp"
#include "base/memory/memo.hpp"
#include "base/text/text.hpp"
#include "collectives/patterns/blocks.hpp"
#include "mpb/topology/topology.hpp"
#include "rma/group/group.hpp"

namespace tilecast::collectives {

/// `count` copies of `value`. The caller has made sure that the arena has room.
template <class T>
std::span<T> filled_array(base::Arena& arena, std::size_t count, const T& value = {}) {
  const std::span<T> array = arena.make_array<T>(count);
  if (array.size() != count) __builtin_trap();
  std::ranges::fill(array, value);
  return array;
}

/// What an arena needs beyond the contents of a few arrays.
inline constexpr std::size_t arena_overhead = 12 * base::Arena::alignment;

/// The chip's network without the rows and columns in which the team has no core. No route between
/// two cores turns in those, so the links on either side of one carry the same.
struct TeamGrid {
  mpb::Topology topology;
  std::span<mpb::Tile> tiles;  ///< By rank.

  TeamGrid(const Group& group, base::Arena& arena)
      : tiles(filled_array<mpb::Tile>(arena, to_size(group.size))) {
    const mpb::Topology& chip = group.chip->topology;
    const std::span<int> columns = filled_array(arena, to_size(chip.columns), 0);
    const std::span<int> rows = filled_array(arena, to_size(chip.rows), 0);
    for (int rank = 0; rank < group.size; ++rank) {
      columns[to_size(group.tile(rank).x)] = rows[to_size(group.tile(rank).y)] = 1;
    }
    const auto number = [](std::span<int> marks) {
      int count = 0;
      for (int& mark : marks) count += std::exchange(mark, count);
      return count;
    };
    using Kind = mpb::Topology::Kind;
    topology = {chip.wraps() ? Kind::torus : Kind::mesh, number(columns), number(rows)};
    for (int rank = 0; rank < group.size; ++rank) {
      const auto [x, y] = group.tile(rank);
      tiles[to_size(rank)] = {columns[to_size(x)], rows[to_size(y)]};
    }
  }

  static std::size_t most_routers(const Group& group) {
    const mpb::Topology& chip = group.chip->topology;
    return to_size(std::min(chip.columns, group.size)) * to_size(std::min(chip.rows, group.size));
  }
  static std::size_t most_links(const Group& group) {
    return mpb::directions.size() * most_routers(group);
  }
  static std::size_t most_bytes(const Group& group) {
    const mpb::Topology& chip = group.chip->topology;
    return to_size(2 * group.size + chip.columns + chip.rows) * sizeof(int) + arena_overhead;
  }
};

/// For `Algorithm::why_unsupported`, where a schedule needs so much of the group's memo.
inline base::Text why_no_table(const Group& group, std::size_t bytes) {
  const std::size_t room = group.memo != nullptr ? group.memo->room() : 0;
  if (group.size == 1 || bytes <= room) return base::Text();
  return base::Text("needs ", bytes, " bytes of private memory for its tables, and there are ",
                    room);
}

}  // namespace tilecast::collectives
