// What the runtime keeps for a team and for a request. The public headers point to these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lib/runtime/team_ids.hpp"
#include "mpb/port/call.hpp"
#include "rma/access/completion.hpp"
#include "rma/group/group.hpp"

namespace tilecast::lib {

class Backend;
class Bridge;

}  // namespace tilecast::lib

namespace tilecast::detail {

struct TeamState {
  lib::Backend* backend = nullptr;
  /// Set for a team that spans chips, which the runtime never sees.
  lib::Bridge* bridge = nullptr;
  rma::Group group;
  int rank = 0;
  std::uint64_t id = 0;  ///< As `mpb::Call::team`.
  int dependants = 0;    ///< Requests, streams and shared arrays, and each `RuntimeHold`.

  [[nodiscard]] bool is_world() const { return id == lib::world_id; }
};

/// A non-blocking operation. The runtime makes it, and `Requests::retire` destroys it.
struct Pending : rma::Completion {
  TeamState* team = nullptr;
  std::uint64_t serial = 0;          ///< Rises with each request of the core.
  void* holder = nullptr;            ///< For the interface, to find its own handle.
  mpb::Call call;                    ///< The one that began it.
  std::span<const std::byte> reads;  ///< The program's buffers, for the observer.
  std::span<const std::byte> writes;
  std::size_t element_bytes = 1;
  void* owned = nullptr;  ///< Arena memory that is released with it.
};

}  // namespace tilecast::detail

namespace tilecast::lib {

using detail::Pending;
using detail::TeamState;

}  // namespace tilecast::lib
