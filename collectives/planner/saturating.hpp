// Saturating arithmetic on times, so that no size and no chip can make a prediction overflow.
#pragma once

#include <algorithm>
#include <concepts>

#include "mpb/port/costs.hpp"

namespace tilecast::collectives {

/// Thirteen days. Eight such times can be added up.
inline constexpr mpb::Picoseconds longest_time = (mpb::Picoseconds{1} << 60U) - 1;

template <std::integral Count>
constexpr mpb::Picoseconds times(Count count, mpb::Picoseconds each) {
  mpb::Picoseconds product = 0;
  if (__builtin_mul_overflow(count, each, &product)) return longest_time;
  return std::min(product, longest_time);
}

template <std::integral Count>
constexpr void accrue(mpb::Picoseconds& total, Count count, mpb::Picoseconds each) {
  total = std::min(total + times(count, each), longest_time);
}

}  // namespace tilecast::collectives
