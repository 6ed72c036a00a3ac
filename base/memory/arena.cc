#include "base/memory/arena.hpp"

#include <cstdint>

namespace tilecast::base {

Arena::Arena(std::span<std::byte> memory) {
  const std::size_t skew = (0 - reinterpret_cast<std::uintptr_t>(memory.data())) % alignment;
  if (memory.size() < skew + alignment) return;
  begin_ = memory.data() + skew;
  // Rounded so that hosts which align their memory differently still plan alike.
  capacity_ = (memory.size() - alignment) / alignment * alignment;
}

void* Arena::allocate(std::size_t bytes) {
  if (bytes > capacity_) return nullptr;
  const std::size_t needed = alignment + (bytes + alignment - 1) / alignment * alignment;
  std::byte* gap = begin_;
  for (Header** link = &first_;; link = &(*link)->next) {
    std::byte* gap_end =
        *link != nullptr ? reinterpret_cast<std::byte*>(*link) : begin_ + capacity_;
    if (static_cast<std::size_t>(gap_end - gap) >= needed) {
      *link = new (gap) Header{.next = *link, .bytes = needed};
      return gap + alignment;
    }
    if (*link == nullptr) return nullptr;
    gap = gap_end + (*link)->bytes;
  }
}

void Arena::release(void* memory) {
  for (Header** link = &first_; *link != nullptr; link = &(*link)->next) {
    if (reinterpret_cast<std::byte*>(*link) + alignment == memory) {
      *link = (*link)->next;
      return;
    }
  }
}

}  // namespace tilecast::base
