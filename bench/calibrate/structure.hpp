// What a table says of a chip without any fit: its layout, and where its caches end.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bench/calibrate/table.hpp"
#include "emulator/chip/description.hpp"

namespace tilecast::bench::calibration {

/// Gives `chip` what the port says of itself, and returns the names of those keys. A port that has
/// no network leaves the chip its own.
std::vector<std::string> apply_description(const Table& table, emulator::Description& chip);

/// The tile of each core of the table. Throws std::invalid_argument if the chip cannot hold them.
std::vector<mpb::Tile> tiles_on(const emulator::Description& chip, const Table& table);

/// The working sets after which a copy takes longer for each byte: at most two, the smaller first.
std::vector<std::uint64_t> cache_ends(const Table& table);

}  // namespace tilecast::bench::calibration
