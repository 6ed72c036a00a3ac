// What a user or the planner may choose about an algorithm.
#pragma once

#include <cstddef>

namespace tilecast::collectives {

struct Parameters {
  /// The most bytes that travel under one flag: a multiple of the element that fits a slot or a
  /// cell. A pipelined schedule moves one chunk in each step.
  std::size_t chunk = 0;
  int radix = 0;  ///< The k of a k-ary tree, the f of an f-nomial one.
};

}  // namespace tilecast::collectives
