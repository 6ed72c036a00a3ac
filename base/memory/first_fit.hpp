// First-fit allocation in a range of offsets. The same calls always give the same offsets, so cores
// can allocate symmetrically without a message. The caller supplies the memory for each record.
//
// The records form a treap (Seidel and Aragon, 1996) in which each knows the widest gap below it,
// so a call takes time in the logarithm of their number.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

namespace tilecast::base {

class FirstFit {
 public:
  /// The record of a block in use. The gaps between blocks are free.
  struct Block {
    std::size_t offset = 0;
    std::size_t bytes = 0;
    Block* lower = nullptr;
    Block* higher = nullptr;
    // Of this block and all below it in the tree.
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t widest_gap = 0;
  };

  /// Where a new block would go. It is valid until the next `insert`.
  struct Fit {
    FirstFit* owner = nullptr;
    std::size_t offset = 0;
    std::size_t bytes = 0;
  };

  constexpr FirstFit(std::size_t begin, std::size_t end) : begin_(begin), end_(end) {}

  [[nodiscard]] bool empty() const { return root_ == nullptr; }
  /// The offset of the lowest block, or the end of the range.
  [[nodiscard]] std::size_t lowest_used() const { return empty() ? end_ : root_->begin; }
  [[nodiscard]] std::size_t widest_gap() const { return widest_gap_in(root_, begin_, end_); }

  [[nodiscard]] std::optional<Fit> lowest_fit(std::size_t bytes, std::size_t from = 0,
                                              std::size_t alignment = 1);
  [[nodiscard]] std::optional<Fit> highest_fit(std::size_t bytes, std::size_t alignment);
  /// For a block whose offset was chosen elsewhere.
  [[nodiscard]] Fit fit_at(std::size_t offset, std::size_t bytes) { return {this, offset, bytes}; }

  static void insert(const Fit& fit, Block& record);
  /// The record of the block that began at `offset`, or null if none did.
  Block* remove(std::size_t offset);

  /// True if all these bytes lie in one block.
  [[nodiscard]] bool holds(std::size_t offset, std::size_t bytes) const;

 private:
  struct Search;

  /// The blocks of `tree` are all that lie between `begin` and `end`.
  static std::size_t widest_gap_in(const Block* tree, std::size_t begin, std::size_t end) {
    if (tree == nullptr) return end - begin;
    return std::max({tree->begin - begin, tree->widest_gap, end - tree->end});
  }

  std::size_t begin_;
  std::size_t end_;
  Block* root_ = nullptr;
};

}  // namespace tilecast::base
