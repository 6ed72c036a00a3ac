// What every kind of request has, and what a one-sided call needs of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>

#include "lib/runtime/backend.hpp"

namespace tilecast::lib {

struct RequestState : Pending {
  enum class Kind : std::uint8_t { collective, message, move };
  Kind kind = Kind::collective;
};

struct MoveRequest : RequestState {
  static constexpr Kind own_kind = Kind::move;
  std::uint64_t number = 0;
};

template <class Made>
Made& make_pending(TeamState& team) {
  auto* made = new (reserve_private(*team.backend, sizeof(Made))) Made;
  made->team = &team;
  made->serial = team.backend->next_request_serial();
  made->kind = Made::own_kind;
  ++team.dependants;
  return *made;
}

/// Tells the observer of a blocking call's buffers, which a request may still hold.
template <mpb::Port P>
void note_buffers(P& port, std::span<const std::byte> reads, std::span<const std::byte> writes) {
  if (!reads.empty()) port.note({.kind = mpb::Event::Kind::reads, .buffer = reads});
  if (!writes.empty()) port.note({.kind = mpb::Event::Kind::writes, .buffer = writes});
}

}  // namespace tilecast::lib
