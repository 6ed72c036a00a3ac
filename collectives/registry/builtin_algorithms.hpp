// The list of the library's own algorithms. Compiled plans look theirs up here at compile time, so
// that an image holds only those that it uses.
#pragma once

#include <initializer_list>

#include "collectives/algorithms/barrier_from_allreduce.hpp"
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
#include "collectives/algorithms/multicast.hpp"
#include "collectives/algorithms/multilink_bucket.hpp"
#include "collectives/algorithms/multilink_tree.hpp"
#include "collectives/algorithms/oc.hpp"
#include "collectives/algorithms/packed_alltoall.hpp"
#include "collectives/algorithms/packed_trees.hpp"
#include "collectives/algorithms/pairwise.hpp"
#include "collectives/algorithms/pipelined_binomial.hpp"
#include "collectives/algorithms/recursive_doubling.hpp"
#include "collectives/algorithms/recursive_multiplying.hpp"
#include "collectives/algorithms/ring.hpp"
#include "collectives/algorithms/rotating_trees.hpp"
#include "collectives/algorithms/scatter_allgather.hpp"
#include "collectives/algorithms/tree.hpp"
#include "collectives/algorithms/two_way_ring.hpp"
#include "collectives/registry/registry.hpp"

namespace tilecast::collectives {

consteval Registry builtin_algorithms() {
  Registry registry;
  // Simpler algorithms come first, because the planner gives a tie to the earlier one.
  for (const Algorithm* algorithm :
       {&dissemination::algorithm,
        &recursive_doubling::algorithm,
        &recursive_multiplying::algorithm,
        &doubling_scan::algorithm,
        &chain_scan::algorithm,
        &tree::algorithm,
        &mesh_tree::algorithm,
        &disjoint_trees::algorithm,
        &packed_trees::algorithm,
        &hierarchy::algorithm,
        &direct::algorithm,
        &bruck::algorithm,
        &binomial::algorithm,
        &pipelined_binomial::algorithm,
        &fnomial::algorithm,
        &halving_doubling::algorithm,
        &ring::algorithm,
        &ring::pipelined,
        &ring::pipelined_with_reach,
        &multilink_tree::algorithm,
        &multilink_bucket::algorithm,
        &two_way_ring::algorithm,
        &rotating_trees::algorithm,
        &oc::algorithm,
        &binomial::over_rendezvous,
        &scatter_allgather::algorithm,
        &pairwise::algorithm,
        &pairwise::wide,
        &packed_alltoall::algorithm,
        &barrier_from_allreduce::algorithm<tree::algorithm>,
        &barrier_from_allreduce::algorithm<hierarchy::algorithm>,
        &barrier_from_allreduce::algorithm<recursive_multiplying::algorithm, true>,
        &barrier_from_allreduce::algorithm<mesh_tree::algorithm, true>,
        &barrier_from_allreduce::algorithm<multilink_tree::algorithm, true>,
        &multicast::algorithm}) {
    if (registry.add(*algorithm) != nullptr) __builtin_trap();  // This stops the compilation.
  }
  return registry;
}

}  // namespace tilecast::collectives
