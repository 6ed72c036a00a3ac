// The kinds of collective that schedules and planning tell apart.
#pragma once

#include "collectives/problem.hpp"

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

}  // namespace tilecast::collectives
