// The lists of numbers that a sweep takes, and its division among machines.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tilecast::bench {

inline constexpr std::size_t most_points = 100'000;

/// "4K" is one number, "2..48" doubles (2, 4, 8, 16, 32, 48) and "2..48:1" steps. A range always
/// includes its end. Throws std::invalid_argument for anything else, or for a number out of bounds.
std::vector<std::uint64_t> expand_range(std::string_view text, std::uint64_t least,
                                        std::uint64_t most);

/// One of `count` equal parts of a sweep, counted from 1.
struct Shard {
  std::uint64_t index = 1;
  std::uint64_t count = 1;

  /// Reads "I/N", or throws std::invalid_argument.
  static Shard parse(std::string_view text);

  /// Points go to the shards round robin, and each round starts one shard further on. So a slow
  /// algorithm that recurs at a fixed stride does not always fall to the same shard.
  [[nodiscard]] bool holds(std::uint64_t point) const {
    return (point + point / count) % count == index - 1;
  }
};

}  // namespace tilecast::bench
