#include "base/memory/arena.hpp"

namespace tilecast::base {

void* Arena::allocate(std::size_t bytes) {
  if (bytes > capacity_) return nullptr;
  const auto fit = blocks_.lowest_fit(alignment + (bytes + alignment - 1) / alignment * alignment);
  if (!fit) return nullptr;
  FirstFit::insert(*fit, *new (begin_ + fit->offset) FirstFit::Block);
  return begin_ + fit->offset + alignment;
}

void Arena::release(void* memory) {
  if (memory == nullptr) return;
  blocks_.remove(static_cast<std::size_t>(static_cast<std::byte*>(memory) - begin_) - alignment);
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
