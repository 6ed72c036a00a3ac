#include "base/memory/arena.hpp"

#include <bit>
#include <cstddef>

namespace tilecast::base {
namespace {

std::size_t size_class(std::size_t bytes) {
  return static_cast<std::size_t>(std::bit_width(bytes));
}

}  // namespace

/// It begins `header_bytes` before an aligned address, so a short allocation shares the last line
/// of the one below.
struct Arena::Block {
  std::size_t length = 0;  ///< With 1 added while it is free.
  Block* below = nullptr;
  // Only a free block has these.
  Block* next_free = nullptr;
  Block* previous_free = nullptr;

  [[nodiscard]] std::size_t bytes() const { return length & ~std::size_t{1}; }
  [[nodiscard]] bool is_free() const { return length != bytes(); }
  [[nodiscard]] std::byte* at(std::size_t offset) {
    return reinterpret_cast<std::byte*>(this) + offset;
  }
  [[nodiscard]] Block& above() { return *reinterpret_cast<Block*>(at(bytes())); }
};

void* Arena::allocate(std::size_t bytes) {
  static_assert(offsetof(Block, next_free) == header_bytes);
  if (bytes > capacity_) return nullptr;
  const std::size_t needed = (header_bytes + bytes + alignment - 1) / alignment * alignment;
  const bool fits_at_end = needed <= end_ - used_;
  Block* block = find_free(needed, /*thoroughly=*/!fits_at_end);
  if (block == nullptr) {
    if (!fits_at_end) return nullptr;
    last_ = new (begin_ + used_) Block{needed, last_};
    used_ += needed;
    return last_->at(header_bytes);
  }
  remove_free(*block);
  if (const std::size_t spare = block->bytes() - needed; spare > 0) {
    block->length = needed;
    Block& rest = *new (block->at(needed)) Block{.below = block};
    resize(rest, spare);
    add_free(rest);
  }
  return block->at(header_bytes);
}

void* Arena::set_aside(std::size_t bytes) {
  if (bytes > capacity_) return nullptr;
  const std::size_t needed = (header_bytes + bytes + alignment - 1) / alignment * alignment;
  if (needed > end_ - used_) return nullptr;
  end_ -= needed;
  return begin_ + end_ + header_bytes;
}

void Arena::release(void* memory) {
  if (memory == nullptr) return;
  auto* block = reinterpret_cast<Block*>(static_cast<std::byte*>(memory) - header_bytes);
  const bool is_last = block == last_;
  std::size_t bytes = block->bytes();
  if (!is_last && block->above().is_free()) {
    remove_free(block->above());
    bytes += block->above().bytes();
  }
  if (block->below != nullptr && block->below->is_free()) {
    block = block->below;
    remove_free(*block);
    bytes += block->bytes();
  }
  if (is_last) {
    last_ = block->below;
    used_ -= bytes;
  } else {
    resize(*block, bytes);
    add_free(*block);
  }
}

/// Any block of a higher class is long enough. In its own class, a quick search tries only one.
Arena::Block* Arena::find_free(std::size_t bytes, bool thoroughly) const {
  for (std::size_t index = size_class(bytes); index <= size_class(used_); ++index) {
    Block* block = free_[index];
    while (thoroughly && block != nullptr && block->bytes() < bytes) block = block->next_free;
    if (block != nullptr && block->bytes() >= bytes) return block;
  }
  return nullptr;
}

void Arena::add_free(Block& block) {
  Block*& first = free_[size_class(block.bytes())];
  ++block.length;
  block.previous_free = nullptr;
  block.next_free = first;
  if (first != nullptr) first->previous_free = &block;
  first = &block;
}

void Arena::remove_free(Block& block) {
  --block.length;
  (block.previous_free != nullptr ? block.previous_free->next_free
                                  : free_[size_class(block.bytes())]) = block.next_free;
  if (block.next_free != nullptr) block.next_free->previous_free = block.previous_free;
}

/// For a block that is not free, and not the last.
void Arena::resize(Block& block, std::size_t bytes) {
  block.length = bytes;
  block.above().below = &block;
}

std::optional<std::size_t> Arena::insert(const std::optional<FirstFit::Fit>& fit) {
  void* const record = fit ? allocate(sizeof(FirstFit::Block)) : nullptr;
  if (record == nullptr) return std::nullopt;
  FirstFit::insert(*fit, *new (record) FirstFit::Block);
  return fit->offset;
}

std::size_t Arena::remove(FirstFit& blocks, std::size_t offset) {
  FirstFit::Block* const record = blocks.remove(offset);
  const std::size_t bytes = record != nullptr ? record->bytes : 0;
  release(record);
  return bytes;
}

}  // namespace tilecast::base
