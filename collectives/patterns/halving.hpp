// Recursive halving: partners swap halves of what they hold and each reduces one half, until every
// core has a piece of its own. Cores that are too many for that first fold onto a neighbour.
#pragma once

#include <algorithm>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"

namespace tilecast::collectives {

/// The first `pairs` pairs of cores act as one worker each, through their even core.
struct Folding {
  int pairs = 0;

  [[nodiscard]] bool is_paired(int core) const { return core < 2 * pairs; }
  [[nodiscard]] bool is_idle(int core) const { return is_paired(core) && core % 2 == 1; }
  [[nodiscard]] int worker(int core) const { return is_paired(core) ? core / 2 : core - pairs; }
  [[nodiscard]] int core(int worker) const { return worker + std::min(worker, pairs); }
  [[nodiscard]] std::size_t steps() const { return pairs > 0 ? 1 : 0; }
};

/// What a worker holds of the vector after so many halvings. The partner in halving j differs in
/// bit j: nearest first, which keeps operands in order and the longest transfers short.
inline ByteRange half_held(const Problem& problem, int worker, int halvings) {
  ByteRange held = whole(problem);
  for (int bit = 0; bit < halvings; ++bit) held = cut(problem, held, 2)[to_size(worker >> bit) % 2];
  return held;
}

/// Sends `given` to the peer, and reduces `kept` with the peer's copy, the lower core's first.
inline void swap_halves(Step& step, int peer, bool peer_is_lower, ByteRange given, ByteRange kept,
                        Buffer from, Buffer into) {
  step.send({peer}, given.in(from));
  if (peer_is_lower) return step.prepend({peer}, kept.in(from), kept.in(into));
  step.append({peer}, kept.in(from), kept.in(into));
}

}  // namespace tilecast::collectives
