// The ids of teams, which members compute alike, and the message contexts that follow from them.
//
// An id ends in the bits 01, and is the context of the program's messages. Its complement is that
// of point-to-point streams. With the bits 11 it is that of the team's collectives.
#pragma once

#include <cstdint>
#include <span>

#include "base/hash/scramble.hpp"

namespace tilecast::lib {

inline constexpr std::uint64_t world_id = 1;

/// Scrambled, so that ids do not meet by accident.
constexpr std::uint64_t derive_id(std::uint64_t seed, std::uint64_t value) {
  return (base::scramble(seed * base::golden_step + value) & ~std::uint64_t{3}) | 1U;
}

constexpr std::uint64_t derive_id(std::uint64_t seed, std::span<const int> cores) {
  for (const int core : cores) seed = derive_id(seed, static_cast<std::uint64_t>(core));
  return derive_id(seed, cores.size());
}

constexpr std::uint64_t collectives_context(std::uint64_t id) { return id | 3U; }
constexpr bool is_collectives_context(std::uint64_t context) { return (context & 3U) == 3; }

}  // namespace tilecast::lib
