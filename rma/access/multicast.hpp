// Multicast on any port: through the network where the chip can, and else as a put to each
// receiver.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>

#include "mpb/port/port.hpp"
#include "rma/access/access.hpp"

namespace tilecast::rma {

/// The moves may still be under way when this returns.
template <mpb::Port P>
void start_multicast(P& port, const mpb::Multicast& puts) {
  const mpb::Chip& chip = port.chip();
  if constexpr (P::capabilities.multicast) {
    const auto in_mpb = [](const mpb::Move& move) { return move.to_address.in_mpb(); };
    if (mpb::has<&mpb::Capabilities::multicast>(port) &&
        (chip.controllers.empty() || std::ranges::all_of(puts.moves, in_mpb))) {
      port.invalidate();
      port.multicast(puts);
      return port.drain();
    }
  }
  for (const mpb::Move& move : puts.moves) {
    for (int core = 0; core < chip.cores; ++core) {
      if (puts.reaches(chip, port.core(), core)) start(port, copy_for(core, move));
    }
  }
}

/// A multicast, as yet without moves, that reaches just the cores that `core_of` gives for these
/// distinct ranks. There is none unless they fill a rectangle, or would with the sender.
template <class CoreOf>
std::optional<mpb::Multicast> multicast_to(const mpb::Chip& chip, int sender,
                                           std::span<const int> ranks, const CoreOf& core_of) {
  if (ranks.empty()) return std::nullopt;
  const auto tile_of = [&](int rank) {
    return chip.tiles[static_cast<std::size_t>(core_of(rank))];
  };
  mpb::Multicast puts{.moves = {}, .tiles = {tile_of(ranks.front()), tile_of(ranks.front())}};
  for (const int rank : ranks) {
    puts.tiles.extend_to(tile_of(rank));
    puts.to_self |= core_of(rank) == sender;
  }
  std::size_t reached = 0;
  for (int core = 0; core < chip.cores; ++core) reached += puts.reaches(chip, sender, core) ? 1 : 0;
  if (reached != ranks.size()) return std::nullopt;
  return puts;
}

}  // namespace tilecast::rma
