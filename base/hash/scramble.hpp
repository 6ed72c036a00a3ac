// Spreads a number's bits over a whole word.
#pragma once

#include <cstdint>

namespace tilecast::base {

/// 2^64 over the golden ratio, and odd.
inline constexpr std::uint64_t golden_step = 0x9e37'79b9'7f4a'7c15;

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58'476d'1ce4'e5b9;
  bits = (bits ^ (bits >> 27U)) * 0x94d0'49bb'1331'11eb;
  return bits ^ (bits >> 31U);
}

}  // namespace tilecast::base
