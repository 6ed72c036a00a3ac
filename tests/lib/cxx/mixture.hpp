// A seeded sequence of different collectives and messages, each checked against arithmetic.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "tilecast/tilecast.hpp"

namespace tilecast::tests {

struct Mixture {
  std::uint64_t seed = 1;
  int calls = 100;
  std::size_t longest = 3000;  ///< Elements of 4 bytes.
  bool teams = true;           ///< Also on teams that overlap, and on one split from those.
};

/// One of them, which `seed` chooses, on data that `salt` varies. If it is non-blocking,
/// `meanwhile` runs before its wait. Throws on an error.
void run_call(Team& team, std::uint64_t seed, std::size_t salt, std::size_t longest,
              const std::function<void()>& meanwhile);

/// Back to back, with changing roots, sizes and algorithms, and random delays. Throws on an error.
void run_mixture(Team& world, const Mixture& mixture);

}  // namespace tilecast::tests
