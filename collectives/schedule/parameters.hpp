// What a user or the planner may choose about an algorithm. Zero always means "left open".
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace tilecast::collectives {

/// A schedule of recursive multiplying. stages.hpp has its notation.
struct Stages {
  std::array<std::uint8_t, 16> factors = {};  ///< The F of each stage; zero after the last.
  int collapsed = 0;                          ///< The T of `cTmB` and `eTmB`.
  int run = 0;                                ///< Their B.
  int merged = 0;                             ///< The R of `mRgGaF` and `nRgGaF`.

  friend bool operator==(const Stages&, const Stages&) = default;
};

struct Parameters {
  /// The most bytes that travel under one flag: a multiple of the element that fits a slot or a
  /// cell. A pipelined schedule moves one chunk in each step.
  std::size_t chunk = 0;
  int radix = 0;  ///< The k of a k-ary tree, the f of an f-nomial one, the peers in a direct step.
  int split = 0;  ///< The pieces of a vector that are reduced in separate trees: a power of two.
  Stages stages = {};

  friend bool operator==(const Parameters&, const Parameters&) = default;
};

}  // namespace tilecast::collectives
