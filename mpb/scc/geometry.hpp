// Where the SCC's cores lie. An `id` is the chip's number for a core, from 0 to 47.
#pragma once

#include "mpb/port/chip.hpp"

namespace tilecast::mpb::scc {

inline constexpr int columns = 6;
inline constexpr int rows = 4;
inline constexpr int max_cores = 48;

constexpr Tile tile_of(int id) { return {id / 2 % columns, id / 2 / columns}; }

}  // namespace tilecast::mpb::scc
