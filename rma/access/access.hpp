// Put and get on a chip without cache coherence. These moves read fresh lines, and leave none
// behind in the write-combine buffer. Everything above the port moves MPB data through them.
#pragma once

#include <cstdint>
#include <span>

#include "base/text/text.hpp"
#include "mpb/port/port.hpp"

namespace tilecast::rma {

/// Some whole lines, at the same place in several cores' MPBs.
struct Extent {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;

  [[nodiscard]] constexpr std::uint32_t end() const { return offset + bytes; }
  friend bool operator==(Extent, Extent) = default;
};

template <mpb::Port P>
void move(P& port, const mpb::Move& move) {
  // Before writes too: a write that hits a cached line never leaves the SCC's L1.
  port.invalidate();
  port.move(move);
  if (move.to_address.in_mpb() && !move.then.flag) port.drain();
}

/// As `move`, but it may still be under way when this returns.
template <mpb::Port P>
void start(P& port, const mpb::Move& move) {
  port.invalidate();
  port.start(move);
  if (move.to_address.in_mpb() && !move.then.flag) port.drain();
}

/// Copies the payload of the flag that was read last to private memory, with no second read of its
/// line.
template <mpb::Port P>
void move_payload(P& port, const mpb::Move& move) {
  port.move(move);
}

template <mpb::Port P>
mpb::FlagValue wait(P& port, const mpb::Watch& watch) {
  return port.wait_any(std::span<const mpb::Watch>(&watch, 1)).value;
}

/// Ends the job with a message made of texts and numbers.
template <mpb::Port P, class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(P& port, const Parts&... parts) {
  port.fail(base::Text(parts...).view());
  __builtin_trap();
}

}  // namespace tilecast::rma
