#include "collectives/algorithms/table.hpp"

#include <algorithm>
#include <array>

#include "collectives/algorithms/dissemination.hpp"
#include "collectives/algorithms/oc.hpp"
#include "collectives/algorithms/tree.hpp"

namespace tilecast::collectives {
namespace {

constexpr Algorithm row(Op op, Algorithm algorithm) {
  algorithm.op = op;
  return algorithm;
}

constexpr std::array table{
    row(Op::barrier, dissemination::algorithm), row(Op::barrier, tree::algorithm),

    row(Op::broadcast, tree::algorithm),        row(Op::broadcast, oc::algorithm),

    row(Op::reduce, tree::algorithm),

    row(Op::allreduce, tree::algorithm),
};

constexpr bool by_op(const Algorithm& left, const Algorithm& right) { return left.op < right.op; }
static_assert(std::is_sorted(table.begin(), table.end(), by_op), "Rows follow the order of Op.");

}  // namespace

std::span<const Algorithm> algorithms(Op op) {
  const auto [first, last] = std::equal_range(table.begin(), table.end(), row(op, {}), by_op);
  return {first, last};
}

const Algorithm* find_algorithm(Op op, std::string_view name) {
  for (const Algorithm& algorithm : algorithms(op)) {
    if (algorithm.name == name) return &algorithm;
  }
  return nullptr;
}

}  // namespace tilecast::collectives
