// The collectives and the built-in algorithms, as lists for the tests.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "collectives/registry/feasible_schedules.hpp"
#include "collectives/registry/registry.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives {

inline std::vector<Op> all_ops() {
  std::vector<Op> ops;
  for (std::size_t op = 0; op < op_count; ++op) ops.push_back(static_cast<Op>(op));
  return ops;
}

/// Each algorithm, once for each collective that it serves.
inline std::vector<std::pair<Op, const Algorithm*>> all_algorithms() {
  std::vector<std::pair<Op, const Algorithm*>> all;
  for (const Op op : all_ops()) {
    for (const Algorithm* algorithm : builtin_registry.algorithms(op))
      all.emplace_back(op, algorithm);
  }
  return all;
}

/// True if some of its algorithms cut the vector into a piece for each core.
constexpr bool is_cut(Op op) {
  return op == Op::broadcast || op == Op::reduce || op == Op::allreduce;
}

}  // namespace tilecast::collectives
