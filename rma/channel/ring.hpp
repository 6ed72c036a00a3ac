// The credit ring: the one rule of flow control, under collectives and messages alike.
//
// A writer numbers what it sends, and number s goes to place s mod n of a ring of n places. Each
// reader publishes a credit: the number below which it has read everything that is meant for it.
//
// The invariant: a place is written for s only when every core that read it for an earlier number
// has published a credit beyond that number. And lines pass from one ring to another only when
// every reader of the first has published a credit beyond all that it was sent there.
//
//   ring                 a place is     numbers count            in
//   a team's cells       a line         the team's chunks        channel.hpp
//   a team's slots       a chunk        the team's chunks        channel.hpp
//   a mailbox's cells    a line         one pair's packets       ../messages/connection.hpp
//   a mailbox's payload  a byte         one pair's bytes         ../messages/connection.hpp
//   a message's slots    a chunk        that message's chunks    ../messages/slot_transfer.hpp
//
// tests/rma/channel/ has Promela models of them.
#pragma once

#include <cstdint>

#include "mpb/port/port.hpp"

namespace tilecast::rma {

using Sequence = mpb::FlagValue;

/// The credit that frees the place of `sequence` in a ring of so many places.
constexpr Sequence credit_to_reuse(Sequence sequence, std::uint32_t places) {
  return sequence - places + 1;
}

constexpr bool may_write(Sequence sequence, std::uint32_t places, Sequence credit) {
  return mpb::reached(credit, credit_to_reuse(sequence, places));
}

/// A ring whose lines had another use below the number `origin`.
struct SlotRing {
  std::uint32_t offset = 0;
  std::uint32_t slot_bytes = 0;
  std::uint32_t slots = 0;
  Sequence origin = 0;

  [[nodiscard]] constexpr std::uint32_t offset_of(Sequence sequence) const {
    return offset + static_cast<std::uint32_t>((sequence - origin) % slots) * slot_bytes;
  }

  /// Every earlier use of the lines for `sequence` has a number below this.
  [[nodiscard]] constexpr Sequence credit_for(Sequence sequence) const {
    const Sequence credit = credit_to_reuse(sequence, slots);
    return mpb::reached(credit, origin) ? credit : origin;
  }
};

}  // namespace tilecast::rma
