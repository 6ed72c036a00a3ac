// What schedules, prices and bounds tell apart about a call.
#pragma once

#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives {

/// True if each element of the result depends only on the same element of the inputs. The others
/// have a block for each core.
constexpr bool is_elementwise(Op op) {
  return op == Op::broadcast || op == Op::reduce || op == Op::allreduce || op == Op::scan ||
         op == Op::exclusive_scan;
}

constexpr bool combines(Op op) {
  return op == Op::reduce_scatter || (is_elementwise(op) && op != Op::broadcast);
}

constexpr bool is_scan(Op op) { return op == Op::scan || op == Op::exclusive_scan; }

constexpr bool is_rooted(Op op) {
  return op == Op::broadcast || op == Op::reduce || op == Op::scatter || op == Op::gather ||
         op == Op::scatter_v || op == Op::gather_v;
}

/// The chip's time to combine one line of the call's elements.
inline mpb::Picoseconds combine_cost(const Problem& problem) {
  const mpb::Costs& costs = problem.group->chip->costs;
  return problem.arithmetic == mpb::Arithmetic::floating ? costs.combine_floats
                                                         : costs.combine_integers;
}

}  // namespace tilecast::collectives
