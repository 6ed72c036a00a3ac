// Symmetric allocation of MPB lines: members that make the same calls get the same lines. They are
// allocated from the top, so that what is left for collectives stays in one piece.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/memory/arena.hpp"
#include "base/memory/first_fit.hpp"
#include "rma/access/access.hpp"

namespace tilecast::rma {

class SymmetricHeap {
 public:
  /// The first `kept_bytes` of `region` are never allocated.
  SymmetricHeap(base::Arena& arena, Extent region, std::uint32_t kept_bytes,
                std::uint32_t line_bytes)
      : arena_(arena),
        region_(region),
        line_bytes_(line_bytes),
        blocks_(region.offset + kept_bytes, region.end()) {}

  /// The largest allocation that would succeed.
  [[nodiscard]] std::size_t available() { return blocks_.widest_gap(); }
  /// The longest run of lines that no allocation has. The kept ones count.
  [[nodiscard]] Extent unclaimed() {
    const std::size_t lowest = blocks_.lowest_used() - region_.offset;
    const std::size_t widest = available();
    const auto gap = blocks_.highest_fit(widest, line_bytes_);
    return gap && widest > lowest ? extent(gap->offset, widest) : extent(region_.offset, lowest);
  }

  /// Whole lines. Empty if the region, or the arena that holds the records, is full.
  [[nodiscard]] std::optional<Extent> allocate(std::size_t bytes) {
    if (bytes == 0) return Extent{region_.end(), 0};
    if (bytes > region_.bytes) return std::nullopt;
    const std::size_t needed = (bytes + line_bytes_ - 1) / line_bytes_ * line_bytes_;
    const auto offset = arena_.insert(blocks_.highest_fit(needed, line_bytes_));
    return offset ? std::optional(extent(*offset, needed)) : std::nullopt;
  }

  /// Returns the lines that began at `offset`; none if nothing did.
  Extent release(std::uint32_t offset) { return extent(offset, arena_.remove(blocks_, offset)); }
  /// Undoes a `release`, before the arena is used for anything else.
  void restore(Extent lines) { arena_.insert(blocks_.fit_at(lines.offset, lines.bytes)); }

 private:
  static Extent extent(std::size_t offset, std::size_t bytes) {
    return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(bytes)};
  }

  base::Arena& arena_;
  Extent region_;
  std::uint32_t line_bytes_;
  base::FirstFit blocks_;
};

}  // namespace tilecast::rma
