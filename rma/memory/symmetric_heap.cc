#include "rma/memory/symmetric_heap.hpp"

#include <algorithm>

namespace tilecast::rma {

std::size_t SymmetricHeap::available() const {
  std::uint32_t largest = 0;
  std::uint32_t top = region_.end();
  for (const Record* record = highest_;; record = record->lower) {
    largest = std::max(largest, top - gap_above(record));
    if (record == nullptr) return largest;
    top = record->lines.offset;
  }
}

Extent SymmetricHeap::unclaimed() const {
  std::uint32_t top = region_.end();
  for (const Record* record = highest_; record != nullptr; record = record->lower) {
    top = record->lines.offset;
  }
  return {region_.offset, top - region_.offset};
}

std::optional<Extent> SymmetricHeap::allocate(std::size_t bytes) {
  if (bytes == 0) return Extent{region_.end(), 0};
  if (bytes > region_.bytes) return std::nullopt;
  const auto needed =
      static_cast<std::uint32_t>((bytes + line_bytes_ - 1) / line_bytes_) * line_bytes_;

  std::uint32_t top = region_.end();
  Record** link = &highest_;
  while (top - gap_above(*link) < needed) {
    if (*link == nullptr) return std::nullopt;
    top = (*link)->lines.offset;
    link = &(*link)->lower;
  }
  void* memory = arena_->allocate(sizeof(Record));
  if (memory == nullptr) return std::nullopt;
  *link = new (memory) Record{.lines = {top - needed, needed}, .lower = *link};
  return (*link)->lines;
}

Extent SymmetricHeap::release(std::uint32_t offset) {
  for (Record** link = &highest_; *link != nullptr; link = &(*link)->lower) {
    Record* record = *link;
    if (record->lines.offset != offset) continue;
    const Extent lines = record->lines;
    *link = record->lower;
    arena_->release(record);
    return lines;
  }
  return {offset, 0};
}

}  // namespace tilecast::rma
