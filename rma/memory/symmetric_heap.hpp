// Symmetric allocation. Members that make the same calls get the same lines, with no word
// exchanged. Lines are handed out from the top, so that collectives can borrow the bottom.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/memory/arena.hpp"
#include "rma/access/access.hpp"

namespace tilecast::rma {

class SymmetricHeap {
 public:
  /// The first `kept_bytes` of `region` are never handed out.
  SymmetricHeap(base::Arena& arena, Extent region, std::uint32_t kept_bytes,
                std::uint32_t line_bytes)
      : arena_(&arena), region_(region), kept_bytes_(kept_bytes), line_bytes_(line_bytes) {}

  /// The largest allocation that would succeed.
  [[nodiscard]] std::size_t available() const;
  /// The part of the region below every allocation.
  [[nodiscard]] Extent unclaimed() const;
  [[nodiscard]] bool empty() const { return highest_ == nullptr; }

  /// Whole lines. Empty if the region, or the arena that holds the records, has no room.
  [[nodiscard]] std::optional<Extent> allocate(std::size_t bytes);
  /// Returns the lines that began at `offset`; none if nothing did.
  Extent release(std::uint32_t offset);

 private:
  struct Record {
    Extent lines;
    Record* lower = nullptr;
  };

  /// Where the gap above `record` begins; null stands for the kept lines.
  [[nodiscard]] std::uint32_t gap_above(const Record* record) const {
    return record != nullptr ? record->lines.end() : region_.offset + kept_bytes_;
  }

  base::Arena* arena_;
  Extent region_;
  std::uint32_t kept_bytes_;
  std::uint32_t line_bytes_;
  Record* highest_ = nullptr;
};

}  // namespace tilecast::rma
