// The keys of a chip file that a fit may change, and how the search moves each.
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "emulator/chip/description.hpp"

namespace tilecast::bench::calibration {

inline constexpr int most_ways = 16;

struct FittedKey {
  enum class Kind : std::uint8_t {
    cost,    ///< Times rise with it, nearly in a straight line.
    limit,   ///< The same, but it shows only where nothing else is slower.
    rate,    ///< A limit whose reciprocal times rise with. Zero is no limit.
    clock,   ///< Times rise with its reciprocal.
    size,    ///< Of a cache. Only the times of working sets that just exceed it fall with it.
    width,   ///< Times fall with it, in steps of whole cycles.
    choice,  ///< It is zero or a power of two, and times follow no line.
  };

  std::string_view name;
  std::variant<int*, double*, std::uint64_t*, bool*> field;
  Kind kind = Kind::cost;
  double least = 0;
  double most = 1e6;
  double grain = 0;             ///< Values are multiples of this; 0 for a real number.
  std::string_view clock = {};  ///< The key of the clock whose cycles it counts, if that is fitted.

  [[nodiscard]] double get() const;
  void set(double value) const;
  /// The nearest value that a chip file may have, with four digits at most if it is real.
  [[nodiscard]] double legal(double value) const;

  [[nodiscard]] bool has_slope() const { return kind <= Kind::clock; }
  /// From a value to the coordinate along which times rise, and back.
  [[nodiscard]] double coordinate(double value) const;
  [[nodiscard]] double value_at(double coordinate) const;
  /// A change of the coordinate that counts as large, near this value.
  [[nodiscard]] double scale(double value) const;
};

// The keys point into `chip`, and are only those that the emulator uses on a chip of its kind.

/// What short accesses depend on: those that stay within the innermost cache, if there is one.
std::vector<FittedKey> access_keys(emulator::Description& chip);
/// What lies beyond the innermost cache.
std::vector<FittedKey> outer_memory_keys(emulator::Description& chip);

}  // namespace tilecast::bench::calibration
