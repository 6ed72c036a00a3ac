// Puts that go to every core in a rectangle of tiles.
#pragma once

#include <cstddef>
#include <span>

#include "mpb/port/chip.hpp"
#include "mpb/port/move.hpp"

namespace tilecast::mpb {

struct Multicast {
  /// Plain puts of one byte or more, from the sender's own memory. Each receiver takes the place of
  /// the core that `to_address` and `then` name. All have the hint of the first.
  std::span<const Move> moves;
  TileRange tiles;
  bool to_self = false;  ///< The sender receives too, if its tile is among them.
  bool linked = true;    ///< The network keeps the path from the first packet to the last.

  [[nodiscard]] constexpr bool reaches(const Chip& chip, int sender, int core) const {
    return (to_self || core != sender) &&
           tiles.contains(chip.tiles[static_cast<std::size_t>(core)]);
  }
};

/// One receiver's copy of a multicast's move.
constexpr Move copy_for(int receiver, Move move) {
  move.to_address.core = receiver;
  if (move.then.flag) move.then.flag.core = receiver;
  return move;
}

}  // namespace tilecast::mpb
