// First-fit allocation in a range of offsets. The same calls always give the same offsets, so cores
// can allocate symmetrically without a message. The caller supplies the memory for each record.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

namespace tilecast::base {

class FirstFit {
 public:
  /// The record of a block in use. Records form a list by rising offset, and the gaps are free.
  struct Block {
    std::size_t offset = 0;
    std::size_t bytes = 0;
    Block* next = nullptr;
  };

  /// Where a new block would go. It is valid until the next `insert` or `remove`.
  struct Fit {
    Block** link = nullptr;
    std::size_t offset = 0;
    std::size_t bytes = 0;
  };

  constexpr FirstFit(std::size_t begin, std::size_t end) : begin_(begin), end_(end) {}

  [[nodiscard]] bool empty() const { return first_ == nullptr; }
  /// The offset of the lowest block, or the end of the range.
  [[nodiscard]] std::size_t lowest_used() const { return empty() ? end_ : first_->offset; }

  [[nodiscard]] std::optional<Fit> lowest_fit(std::size_t bytes, std::size_t from = 0) {
    std::optional<Fit> fit;
    for_each_gap([&](Block** link, std::size_t begin, std::size_t end) {
      const std::size_t offset = std::max(begin, from);
      if (offset <= end && end - offset >= bytes) fit = {link, offset, bytes};
      return !fit;
    });
    return fit;
  }

  [[nodiscard]] std::optional<Fit> highest_fit(std::size_t bytes, std::size_t alignment) {
    std::optional<Fit> fit;
    for_each_gap([&](Block** link, std::size_t begin, std::size_t end) {
      const std::size_t offset = (end - bytes) / alignment * alignment;
      if (end - begin >= bytes && offset >= begin) fit = {link, offset, bytes};
      return true;
    });
    return fit;
  }

  /// For a block whose offset was chosen elsewhere.
  [[nodiscard]] Fit fit_at(std::size_t offset, std::size_t bytes) {
    Block** link = &first_;
    while (*link != nullptr && (*link)->offset < offset) link = &(*link)->next;
    return {link, offset, bytes};
  }

  [[nodiscard]] std::size_t widest_gap() {
    std::size_t widest = 0;
    for_each_gap([&](Block** /*link*/, std::size_t begin, std::size_t end) {
      widest = std::max(widest, end - begin);
      return true;
    });
    return widest;
  }

  static void insert(const Fit& fit, Block& record) {
    record = {fit.offset, fit.bytes, *fit.link};
    *fit.link = &record;
  }

  /// The record of the block that began at `offset`, or null if none did.
  Block* remove(std::size_t offset) {
    Block** link = &first_;
    while (*link != nullptr && (*link)->offset != offset) link = &(*link)->next;
    Block* const block = *link;
    if (block != nullptr) *link = block->next;
    return block;
  }

  /// True if all these bytes lie in one block.
  [[nodiscard]] bool holds(std::size_t offset, std::size_t bytes) const {
    for (const Block* block = first_; block != nullptr; block = block->next) {
      const std::size_t skipped = offset - block->offset;
      if (skipped < block->bytes) return bytes <= block->bytes - skipped;
    }
    return false;
  }

 private:
  /// From the lowest up, while `visit` returns true.
  template <class Visit>
  void for_each_gap(Visit visit) {
    std::size_t begin = begin_;
    Block** link = &first_;
    for (; *link != nullptr; link = &(*link)->next) {
      if (!visit(link, begin, (*link)->offset)) return;
      begin = (*link)->offset + (*link)->bytes;
    }
    visit(link, begin, end_);
  }

  std::size_t begin_;
  std::size_t end_;
  Block* first_ = nullptr;
};

}  // namespace tilecast::base
