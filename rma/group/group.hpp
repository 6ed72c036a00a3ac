// The cores of a team, and where they lie on the chip.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "base/configuration/configuration.hpp"
#include "mpb/port/chip.hpp"

namespace tilecast::base {
class Memo;
}

namespace tilecast::rma {

/// The most sends, and the most receives, that a core has in one step.
inline constexpr int max_fan = 64;

/// How many of them this build has room for.
using configuration::step_width;
static_assert(step_width >= 1 && step_width <= max_fan, "TILECAST_STEP_WIDTH must be from 1 to 64");
static_assert(configuration::small || step_width == max_fan,
              "the planner needs a TILECAST_STEP_WIDTH of 64; a lower one needs TILECAST_SMALL");

/// Ranks fill a rectangle of tiles row by row, `per_tile` at a time; if they do not, they count as
/// one row. Neighbours in the rectangle are near each other on the chip.
struct RankGrid {
  int columns = 1;
  int rows = 1;
  int per_tile = 1;
};

/// The cores of a team, by rank.
struct Group {
  const mpb::Chip* chip = nullptr;
  int size = 1;
  std::span<const int> cores = {};  ///< By rank. Empty if rank r is core r.
  RankGrid grid = {};
  /// The tiles that a multicast reaches. Empty unless the chip has multicast and atomics, and these
  /// tiles hold the members and no other core of the job.
  std::optional<mpb::TileRange> multicast_tiles = {};
  /// Keeps the tables of schedules that are made for these cores. Several groups may share it, and
  /// `digest` tells them apart. Without one, such schedules are refused.
  base::Memo* memo = nullptr;
  std::uint64_t digest = 0;

  [[nodiscard]] int core(int rank) const {
    return cores.empty() ? rank : cores[static_cast<std::size_t>(rank)];
  }
  /// -1 if the core is no member.
  [[nodiscard]] int rank_of(int member) const {
    if (cores.empty()) return member < size ? member : -1;
    const auto found = std::find(cores.begin(), cores.end(), member);
    return found != cores.end() ? static_cast<int>(found - cores.begin()) : -1;
  }
  [[nodiscard]] mpb::Tile tile(int rank) const {
    return chip->tiles[static_cast<std::size_t>(core(rank))];
  }
  [[nodiscard]] mpb::Route route(int from, int to,
                                 mpb::Direction hint = mpb::Direction::any) const {
    return chip->topology.route(tile(from), tile(to), hint);
  }
};

/// The first `size` cores of the chip, or else `cores`.
Group make_group(const mpb::Chip& chip, int size, std::span<const int> cores = {});

}  // namespace tilecast::rma
