// The moves that the executors make for signals and for strided copies.
#pragma once

#include <cstddef>
#include <span>

#include "collectives/schedule/step.hpp"
#include "rma/access/access.hpp"

namespace tilecast::collectives {

/// Gives an empty move to a cell one byte, because only a move with data follows a route hint or
/// can be a multicast.
inline void carry_signal(mpb::Move& move) {
  static constexpr std::byte filler{};
  move.from_private = &filler;
  move.bytes = sizeof filler;
  move.registers = mpb::Registers::source;
}

/// Fills `into` with a strided source's bytes from `skipped` on, in one move for each piece.
template <mpb::Port P>
[[gnu::noinline]] void copy_pieces(P& port, const std::byte* source, Stride stride,
                                   std::size_t skipped, std::span<std::byte> into) {
  stride.for_each_run(
      skipped, into.size(), [&](std::size_t from, std::size_t done, std::size_t bytes) {
        port.move({.from_private = source + from, .to_private = &into[done], .bytes = bytes});
      });
}

}  // namespace tilecast::collectives
