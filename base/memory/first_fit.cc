#include "base/memory/first_fit.hpp"

#include "base/hash/scramble.hpp"

// NOLINTBEGIN(misc-no-recursion): the depth is logarithmic.
namespace tilecast::base {
namespace {

using Block = FirstFit::Block;

Block* summarise(Block& block) {
  block.begin = block.offset;
  block.end = block.offset + block.bytes;
  block.widest_gap = 0;
  if (const Block* const lower = block.lower) {
    block.widest_gap = std::max(lower->widest_gap, block.begin - lower->end);
    block.begin = lower->begin;
  }
  if (const Block* const higher = block.higher) {
    block.widest_gap = std::max({block.widest_gap, higher->widest_gap, higher->begin - block.end});
    block.end = higher->end;
  }
  return &block;
}

/// All blocks of `lower` lie below those of `higher`.
Block* join(Block* lower, Block* higher) {
  if (lower == nullptr || higher == nullptr) return lower != nullptr ? lower : higher;
  if (scramble(lower->offset) > scramble(higher->offset)) {
    lower->higher = join(lower->higher, higher);
    return summarise(*lower);
  }
  higher->lower = join(lower, higher->lower);
  return summarise(*higher);
}

struct Halves {
  Block* below = nullptr;
  Block* rest = nullptr;
};

Halves split(Block* tree, std::size_t offset) {
  if (tree == nullptr) return {};
  if (tree->offset < offset) {
    const Halves halves = split(tree->higher, offset);
    tree->higher = halves.below;
    return {summarise(*tree), halves.rest};
  }
  const Halves halves = split(tree->lower, offset);
  tree->lower = halves.rest;
  return {halves.below, summarise(*tree)};
}

}  // namespace

struct FirstFit::Search {
  std::size_t bytes;
  std::size_t from;
  std::size_t alignment;
  bool upward;

  [[nodiscard]] std::optional<std::size_t> in_gap(std::size_t begin, std::size_t end) const {
    const std::size_t least = std::max(begin, from);
    const std::size_t offset =
        (upward ? least + alignment - 1 : end - bytes) / alignment * alignment;
    if (offset < least || offset > end - bytes) return std::nullopt;
    return offset;
  }

  [[nodiscard]] std::optional<std::size_t> in(const Block* tree, std::size_t begin,
                                              std::size_t end) const {
    if (end < from || widest_gap_in(tree, begin, end) < bytes) return std::nullopt;
    if (tree == nullptr) return in_gap(begin, end);
    for (const bool lower : {upward, !upward}) {
      const auto found = lower ? in(tree->lower, begin, tree->offset)
                               : in(tree->higher, tree->offset + tree->bytes, end);
      if (found) return found;
    }
    return std::nullopt;
  }
};
// NOLINTEND(misc-no-recursion)

std::optional<FirstFit::Fit> FirstFit::lowest_fit(std::size_t bytes, std::size_t from,
                                                  std::size_t alignment) {
  const auto offset = Search{bytes, from, alignment, true}.in(root_, begin_, end_);
  return offset ? std::optional(fit_at(*offset, bytes)) : std::nullopt;
}

std::optional<FirstFit::Fit> FirstFit::highest_fit(std::size_t bytes, std::size_t alignment) {
  const auto offset = Search{bytes, 0, alignment, false}.in(root_, begin_, end_);
  return offset ? std::optional(fit_at(*offset, bytes)) : std::nullopt;
}

void FirstFit::insert(const Fit& fit, Block& record) {
  record = {.offset = fit.offset, .bytes = fit.bytes};
  const Halves halves = split(fit.owner->root_, fit.offset);
  fit.owner->root_ = join(join(halves.below, summarise(record)), halves.rest);
}

FirstFit::Block* FirstFit::remove(std::size_t offset) {
  const Halves halves = split(root_, offset);
  const auto [found, above] = split(halves.rest, offset + 1);
  root_ = join(halves.below, above);
  return found;
}

bool FirstFit::holds(std::size_t offset, std::size_t bytes) const {
  for (const Block* block = root_; block != nullptr;
       block = offset < block->offset ? block->lower : block->higher) {
    const std::size_t skipped = offset - block->offset;
    if (skipped < block->bytes) return bytes <= block->bytes - skipped;
  }
  return false;
}

}  // namespace tilecast::base
