// The table, as the tests go through it.
#pragma once

#include <cstddef>
#include <vector>

#include "collectives/registry/registry.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives {

inline std::vector<Op> all_ops() {
  std::vector<Op> ops;
  for (std::size_t op = 0; op < op_count; ++op) ops.push_back(static_cast<Op>(op));
  return ops;
}

inline std::vector<const Algorithm*> all_rows() {
  std::vector<const Algorithm*> rows;
  for (const Op op : all_ops()) {
    for (const Algorithm& algorithm : algorithms(op)) rows.push_back(&algorithm);
  }
  return rows;
}

/// True if some of its algorithms cut the vector into a piece for each core.
constexpr bool is_cut(Op op) {
  return op == Op::broadcast || op == Op::reduce || op == Op::allreduce;
}

}  // namespace tilecast::collectives
