// Tables with room for each rank of a dry run. They lie on the stack, since the planner has no
// heap.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "base/memory/uninitialised.hpp"
#include "collectives/patterns/blocks.hpp"

namespace tilecast::collectives {

/// The most cores of a job that has dry runs. Each member of a team may plan for itself, which
/// takes a time that grows with the square of this.
inline constexpr int most_dry_cores = 320;

/// One entry for each rank.
template <class T>
class ByRank {
 public:
  explicit ByRank(int ranks) : ranks_(to_size(ranks)) { reset(); }

  void reset() { std::ranges::fill(all(), T{}); }
  std::span<T> all() { return {entries_.data(), ranks_}; }
  T& operator[](int rank) { return entries_[to_size(rank)]; }
  const T& operator[](int rank) const { return entries_[to_size(rank)]; }

 private:
  std::size_t ranks_;
  base::Uninitialised<T, most_dry_cores> entries_;
};

/// A row for each rank, whose columns wrap round. The more ranks there are, the shorter the rows.
template <class T, std::size_t entries>
class RowsByRank {
 public:
  RowsByRank(int ranks, std::size_t most_columns)
      : rows_(to_size(ranks)), width_(std::min(most_columns, entries / rows_)) {
    std::ranges::fill(all(), T{});
  }

  std::span<T> all() { return {entries_.data(), rows_ * width_}; }
  [[nodiscard]] std::size_t width() const { return width_; }
  T& at(int rank, std::size_t column) { return entries_[to_size(rank) * width_ + column % width_]; }

 private:
  std::size_t rows_;
  std::size_t width_;
  base::Uninitialised<T, entries> entries_;
};

/// An entry for each of a chip's links or routers. If there are too many, far ones share an entry.
template <class T, std::size_t entries>
class ByNumber {
 public:
  explicit ByNumber(std::size_t numbers) : used_(std::min(numbers, entries)) { reset(); }

  void reset() { std::fill_n(entries_.data(), used_, T{}); }
  T& operator[](std::size_t number) { return entries_[number % entries]; }

 private:
  std::size_t used_;
  base::Uninitialised<T, entries> entries_;
};

template <class T>
using ByLink = ByNumber<T, std::size_t{4} * most_dry_cores + 3>;

}  // namespace tilecast::collectives
