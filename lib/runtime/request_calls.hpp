// The calls on a request that every interface has, with what the observer must hear of them.
#pragma once

#include <cstddef>
#include <span>

#include "lib/runtime/backend.hpp"

namespace tilecast::lib {

/// Completes the record of a non-blocking operation, and tells the observer which buffers it holds.
Pending* make_request(Pending* pending, const mpb::Call& call, std::span<const std::byte> reads,
                      std::span<const std::byte> writes);

/// A request for a call that has nothing to do.
inline Pending* make_empty_request(TeamState& team, const mpb::Call& call,
                                   const Arrival& arrival = {}) {
  return make_request(team.backend->requests().begin_nothing(team, arrival), call, {}, {});
}

/// A call that waits for, or tests, what `begun` began. `begun` must outlive the result. Without a
/// place of its own, as in a destructor, it cites that call's.
mpb::Call waiting_for(const mpb::Call& begun, const char* name, mpb::SourceLocation where);

/// Waits for a request, destroys it, and gives its buffers back to the program.
Arrival finish_request(Pending& pending);

/// True if the request was a message that has now been withdrawn. A receive is otherwise complete,
/// so this may wait for its sender. Either way the request has yet to be finished.
bool cancel_request(Pending& pending);

}  // namespace tilecast::lib
