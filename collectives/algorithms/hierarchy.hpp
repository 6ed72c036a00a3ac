// A pipelined tree that follows a workstation's caches: the data goes to one core of each NUMA
// node, from there to one core of each last-level cache, and from there to the cores that share
// that cache. On a mesh, rows stand for nodes and tiles for caches. Each level is a k-ary tree. The
// idea is that of Open MPI's XHC and of Smelt. A chunk enters each node and each cache once.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/kary_tree.hpp"
#include "collectives/patterns/pipelined_tree.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::hierarchy {

/// How many ranks from 0 on lie in rank 0's node, or in its cache. All nodes and caches are taken
/// to be of that size. If they are not, the tree is slower but still correct.
inline int first_run(const Group& group, bool same_cache) {
  const mpb::Tile first = group.tile(0);
  int alike = 0;
  for (int unlike = group.size; unlike - alike > 1;) {
    const int middle = (alike + unlike) / 2;
    const mpb::Tile tile = group.tile(middle);
    (tile.y == first.y && (!same_cache || tile.x == first.x) ? alike : unlike) = middle;
  }
  return alike + 1;
}

/// One level of the tree: the nodes of a team, the caches of a node or the cores of a cache. Each
/// is a run of `width` ranks. The runs form a heap whose top is the run that holds `head`.
struct Level {
  int first = 0;
  int end = 0;
  int width = 1;
  int head = 0;

  [[nodiscard]] int size() const { return ceil_div(end - first, width); }
  [[nodiscard]] int position(int rank) const { return wrap(run(rank) - run(head), size()); }
  [[nodiscard]] int leader(int position) const {
    return position == 0 ? head : first + (position + run(head)) % size() * width;
  }
  /// The next level down, within the run of `rank`.
  [[nodiscard]] Level within(int rank, int inner_width) const {
    const int start = first + run(rank) * width;
    return {start, std::min(start + width, end), inner_width, leader(position(rank))};
  }

 private:
  [[nodiscard]] int run(int rank) const { return (rank - first) / width; }
};

class Tree {
 public:
  Tree(const Problem& problem, const Parameters& parameters)
      : nodes_{0, problem.size(), first_run(*problem.group, false), problem.root},
        per_cache_(first_run(*problem.group, true)),
        k_(parameters.radix()) {}

  /// Rank 0's levels are the largest.
  [[nodiscard]] int height() const {
    int total = 0;
    for (const Level& level : levels_of(0)) total += heap_depth(level.size() - 1, k_);
    return total;
  }
  [[nodiscard]] int most_children() const {
    int count = 0;
    for (const Level& level : levels_of(0)) count += std::min(k_, level.size() - 1);
    return count;
  }

  [[nodiscard]] pipelined_tree::Node node(int rank) const {
    pipelined_tree::Node node;
    const Levels own = levels_of(rank);
    for (std::size_t index = 0; index < own.size(); ++index) {
      node.children += children(own[index], rank);
      const int position = own[index].position(rank);
      if (position == 0) continue;
      node.depth += heap_depth(position, k_);
      node.parent = own[index].leader((position - 1) / k_);
      node.child_index = (position - 1) % k_;
      for (std::size_t outer = 0; outer < index; ++outer) {
        node.child_index += children(own[outer], node.parent);
      }
    }
    return node;
  }

  /// The farthest come first, because their subtrees are the deepest.
  [[nodiscard]] int child(int rank, int child_index) const {
    for (const Level& level : levels_of(rank)) {
      const int count = children(level, rank);
      if (child_index < count) return level.leader(level.position(rank) * k_ + 1 + child_index);
      child_index -= count;
    }
    __builtin_trap();
  }

 private:
  using Levels = std::array<Level, 3>;

  [[nodiscard]] Levels levels_of(int rank) const {
    const Level caches = nodes_.within(rank, per_cache_);
    return {nodes_, caches, caches.within(rank, 1)};
  }

  [[nodiscard]] int children(const Level& level, int rank) const {
    const int position = level.position(rank);
    if (level.leader(position) != rank) return 0;
    return std::clamp(level.size() - (position * k_ + 1), 0, k_);
  }

  Level nodes_;
  int per_cache_;
  int k_;
};

/// The children of three levels, and a lane for an allreduce's result, must fit one step.
inline constexpr int widest = (max_fan - 1) / 3;

inline void add_candidates(const Problem& problem, const BufferBudget& /*budget*/,
                           Candidates& candidates) {
  candidates.add({.values = {2}});
  if (!problem.chip().topology.has_links()) {
    candidates.add_radices({4, widest}, widest);
  }
}

inline constexpr auto declared = std::to_array({Parameter{"k", 1, widest}});

inline constexpr Algorithm algorithm{.name = "hierarchy",
                                     .serves = ops(Op::broadcast, Op::reduce, Op::allreduce),
                                     .shape = pipelined_tree::shape<Tree>,
                                     .step = pipelined_tree::step<Tree>,
                                     .add_candidates = add_candidates,
                                     .parameters = declared,
                                     .pipelined = true,
                                     .zero_copy = ops(Op::broadcast, Op::allreduce)};

}  // namespace tilecast::collectives::hierarchy
