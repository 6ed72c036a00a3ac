// A position in a call's buffer, or a length. Steps are most of a small configuration's memory, so
// there it has 16 bits, and `tilecast export-plans` keeps the buffers short enough.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/configuration/configuration.hpp"

namespace tilecast::collectives {

/// It converts both ways, so that a schedule computes in `std::size_t` in every configuration.
class ShortOffset {
 public:
  static constexpr std::size_t most = UINT16_MAX;

  // NOLINTBEGIN(google-explicit-constructor)
  constexpr ShortOffset(std::size_t value) : value_(static_cast<std::uint16_t>(value)) {}
  constexpr operator std::size_t() const { return value_; }
  // NOLINTEND(google-explicit-constructor)

 private:
  std::uint16_t value_;
};

using Offset = std::conditional_t<configuration::small, ShortOffset, std::size_t>;

}  // namespace tilecast::collectives
