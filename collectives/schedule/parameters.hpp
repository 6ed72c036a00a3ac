// What a user or the planner may choose about an algorithm, and how an algorithm declares it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "base/text/text.hpp"

namespace tilecast::collectives {

enum class ZeroCopy : std::uint8_t { unset, off, on };

/// The arguments of a schedule's functions, beside the problem. Zero means "not chosen yet".
struct Parameters {
  /// The most bytes that travel under one flag: a multiple of the element that fits a slot or a
  /// cell. A pipelined schedule moves one chunk in each step.
  std::size_t chunk = 0;
  std::array<int, 8> values = {};  ///< In the order of `Algorithm::parameters`.
  const void* context = nullptr;   ///< `Algorithm::context`, which only the algorithm reads.
  /// If on, the transfers that the schedule marks as puts or gets skip the slots.
  ZeroCopy zero_copy = ZeroCopy::unset;

  /// The first parameter, where that is a radix such as the k of a k-ary tree.
  [[nodiscard]] constexpr int radix() const { return values[0]; }

  friend bool operator==(const Parameters&, const Parameters&) = default;
};

/// A parameter of one algorithm. By default it is a positive number, written `name=N` in a spec.
struct Parameter {
  /// If it is empty, the parameter is written as the spec's items that have no `=`. It then needs
  /// `parse`, `print` and `usage`.
  std::string_view name;
  int least = 0;
  int most = 0;
  bool power_of_two = false;

  /// Reads another notation, and returns an error or nothing. `text` is what follows `name=`, or
  /// for a parameter without a name the spec's whole list.
  base::Text (*parse)(std::string_view text, std::span<int> value) = nullptr;
  base::Text (*print)(std::span<const int> value) = nullptr;
  std::string_view usage = {};  ///< How an error message describes that notation.
  /// How many of `Parameters::values` it fills. Only the last parameter may fill more than one.
  std::size_t words = 1;
};

/// True if a parameter has been given a value.
constexpr bool is_set(std::span<const int> value) {
  return std::any_of(value.begin(), value.end(), [](int word) { return word != 0; });
}

}  // namespace tilecast::collectives
