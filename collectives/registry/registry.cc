// One row for each collective that an algorithm serves.
#include "collectives/registry/registry.hpp"

#include <algorithm>
#include <array>

#include "collectives/algorithms/binomial.hpp"
#include "collectives/algorithms/bruck.hpp"
#include "collectives/algorithms/chain_scan.hpp"
#include "collectives/algorithms/direct.hpp"
#include "collectives/algorithms/disjoint_trees.hpp"
#include "collectives/algorithms/dissemination.hpp"
#include "collectives/algorithms/doubling_scan.hpp"
#include "collectives/algorithms/fnomial.hpp"
#include "collectives/algorithms/halving_doubling.hpp"
#include "collectives/algorithms/hierarchy.hpp"
#include "collectives/algorithms/mesh_tree.hpp"
#include "collectives/algorithms/multilink_bucket.hpp"
#include "collectives/algorithms/multilink_tree.hpp"
#include "collectives/algorithms/oc.hpp"
#include "collectives/algorithms/pairwise.hpp"
#include "collectives/algorithms/pipelined_binomial.hpp"
#include "collectives/algorithms/recursive_doubling.hpp"
#include "collectives/algorithms/recursive_multiplying.hpp"
#include "collectives/algorithms/ring.hpp"
#include "collectives/algorithms/rotating_trees.hpp"
#include "collectives/algorithms/scatter_allgather.hpp"
#include "collectives/algorithms/tree.hpp"

namespace tilecast::collectives {
namespace {

constexpr Algorithm row(Op op, Algorithm algorithm) {
  algorithm.op = op;
  return algorithm;
}

constexpr auto table = std::to_array<Algorithm>({
    row(Op::barrier, dissemination::algorithm),
    row(Op::barrier, tree::algorithm),
    row(Op::barrier, hierarchy::algorithm),

    row(Op::broadcast, tree::algorithm),
    row(Op::broadcast, mesh_tree::algorithm),
    row(Op::broadcast, disjoint_trees::algorithm),
    row(Op::broadcast, hierarchy::algorithm),
    row(Op::broadcast, direct::algorithm),
    row(Op::broadcast, ring::algorithm),
    row(Op::broadcast, multilink_tree::algorithm),
    row(Op::broadcast, multilink_bucket::algorithm),
    row(Op::broadcast, oc::algorithm),
    row(Op::broadcast, binomial::over_rendezvous),
    row(Op::broadcast, scatter_allgather::algorithm),

    row(Op::reduce, tree::algorithm),
    row(Op::reduce, mesh_tree::algorithm),
    row(Op::reduce, hierarchy::algorithm),
    row(Op::reduce, direct::algorithm),
    row(Op::reduce, binomial::algorithm),
    row(Op::reduce, pipelined_binomial::algorithm),
    row(Op::reduce, fnomial::algorithm),
    row(Op::reduce, ring::algorithm),
    row(Op::reduce, ring::pipelined),
    row(Op::reduce, multilink_tree::algorithm),
    row(Op::reduce, multilink_bucket::algorithm),

    row(Op::allreduce, recursive_doubling::algorithm),
    row(Op::allreduce, recursive_multiplying::algorithm),
    row(Op::allreduce, tree::algorithm),
    row(Op::allreduce, mesh_tree::algorithm),
    row(Op::allreduce, hierarchy::algorithm),
    row(Op::allreduce, direct::algorithm),
    row(Op::allreduce, binomial::algorithm),
    row(Op::allreduce, halving_doubling::algorithm),
    row(Op::allreduce, ring::algorithm),
    row(Op::allreduce, ring::pipelined_with_reach),
    row(Op::allreduce, multilink_tree::algorithm),
    row(Op::allreduce, multilink_bucket::algorithm),
    row(Op::allreduce, rotating_trees::algorithm),

    row(Op::scatter, direct::algorithm),
    row(Op::scatter, binomial::algorithm),
    row(Op::scatter, ring::algorithm),
    row(Op::scatter, multilink_tree::algorithm),
    row(Op::scatter, multilink_bucket::algorithm),

    row(Op::gather, direct::algorithm),
    row(Op::gather, binomial::algorithm),
    row(Op::gather, ring::algorithm),
    row(Op::gather, multilink_tree::algorithm),
    row(Op::gather, multilink_bucket::algorithm),

    row(Op::allgather, direct::algorithm),
    row(Op::allgather, bruck::algorithm),
    row(Op::allgather, binomial::algorithm),
    row(Op::allgather, ring::algorithm),
    row(Op::allgather, ring::pipelined_with_reach),
    row(Op::allgather, multilink_tree::algorithm),
    row(Op::allgather, multilink_bucket::algorithm),

    row(Op::reduce_scatter, direct::algorithm),
    row(Op::reduce_scatter, binomial::algorithm),
    row(Op::reduce_scatter, pipelined_binomial::algorithm),
    row(Op::reduce_scatter, halving_doubling::algorithm),
    row(Op::reduce_scatter, ring::algorithm),
    row(Op::reduce_scatter, ring::pipelined),
    row(Op::reduce_scatter, multilink_tree::algorithm),
    row(Op::reduce_scatter, multilink_bucket::algorithm),

    row(Op::alltoall, pairwise::algorithm),
    row(Op::alltoall, pairwise::wide),

    row(Op::scan, doubling_scan::algorithm),
    row(Op::scan, chain_scan::algorithm),
    row(Op::scan, direct::algorithm),

    row(Op::exclusive_scan, doubling_scan::algorithm),
    row(Op::exclusive_scan, chain_scan::algorithm),
    row(Op::exclusive_scan, direct::algorithm),

    row(Op::scatterv, direct::algorithm),

    row(Op::gatherv, direct::algorithm),

    row(Op::allgatherv, direct::algorithm),
    row(Op::allgatherv, bruck::algorithm),
    row(Op::allgatherv, ring::algorithm),
    row(Op::allgatherv, ring::pipelined_with_reach),
    row(Op::allgatherv, multilink_bucket::algorithm),

    row(Op::alltoallv, pairwise::algorithm),
    row(Op::alltoallv, pairwise::wide),
});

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
