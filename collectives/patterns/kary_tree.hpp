// The k-ary tree in heap order: position i, counted from the root, has children ik + 1 to ik + k.
#pragma once

#include <algorithm>

#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/pipelined_tree.hpp"

namespace tilecast::collectives {

constexpr int heap_depth(int position, int k) {
  if (k == 1) return position;
  int levels = 0;
  for (int last = 0; last < position; last = last * k + k) ++levels;
  return levels;
}

/// Orders the cores by rank, where `Snake` orders them along the mesh.
struct RankOrder {
  explicit RankOrder(const Group& /*group*/) {}
  static int place(int rank) { return rank; }
  static int rank(int place) { return place; }
};

/// `Ordering` is `RankOrder` or `Snake`. The first parameter is k.
template <class Ordering>
class KaryTree {
 public:
  KaryTree(const Problem& problem, const Parameters& parameters)
      : ordering_(*problem.group),
        size_(problem.size()),
        root_place_(ordering_.place(problem.root)),
        k_(std::min(parameters.radix(), size_ - 1)) {}

  [[nodiscard]] int height() const { return heap_depth(size_ - 1, k_); }
  [[nodiscard]] int most_children() const { return k_; }

  [[nodiscard]] pipelined_tree::Node node(int rank) const {
    const int i = position(rank);
    const int children = std::clamp(size_ - (i * k_ + 1), 0, k_);
    if (i == 0) return {.children = children};
    return {heap_depth(i, k_), rank_at((i - 1) / k_), (i - 1) % k_, children};
  }

  [[nodiscard]] int child(int rank, int child_index) const {
    return rank_at(position(rank) * k_ + 1 + child_index);
  }

 private:
  [[nodiscard]] int position(int rank) const {
    return wrap(ordering_.place(rank) - root_place_, size_);
  }
  [[nodiscard]] int rank_at(int position) const {
    return ordering_.rank((position + root_place_) % size_);
  }

  Ordering ordering_;
  int size_;
  int root_place_;
  int k_;
};

}  // namespace tilecast::collectives
