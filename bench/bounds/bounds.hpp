// Lower bounds: times that no algorithm can beat on a chip. Each is the largest unavoidable load
// on one resource, or the longest unavoidable path. docs/bounds.md derives them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "collectives/schedule/problem.hpp"
#include "mpb/port/chip.hpp"

namespace tilecast::bench {

/// Whether the buffers are cached, as far as they fit, when the call begins.
enum class Caches : std::uint8_t { warm, cold };

struct Bound {
  mpb::Picoseconds time = 0;
  const char* limit = "nothing";  ///< What sets it, such as "a core's copying".
};

/// From a common start until the last core returns. Computing it takes time in proportion to the
/// team. The forms with counts have no bound, because their blocks may be empty.
Bound lower_bound(const collectives::Problem& problem, Caches caches);

/// The same from the loads and the hops alone, as if a transfer took no time to start.
Bound load_bound(const collectives::Problem& problem, Caches caches);

/// A message from one core's private memory to another's.
Bound message_bound(const mpb::Chip& chip, int from, int to, std::size_t bytes, Caches caches);

/// `count` transfers of `bytes` each, from MPB to MPB, which `core` issues and then awaits.
struct Burst {
  enum class Kind : std::uint8_t { put, get };
  Kind kind = Kind::put;
  int core = 0;
  int peer = 0;
  std::size_t bytes = 0;
  std::size_t count = 1;
};
Bound burst_bound(const mpb::Chip& chip, const Burst& burst);

}  // namespace tilecast::bench
