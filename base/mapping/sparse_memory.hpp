// Shared memory in equal parts, each at least one process's share of the host's memory. Only the
// pages that are touched take memory, and a process maps it only when it first uses it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

namespace tilecast::base {

/// It is thread-safe. Failures are `std::runtime_error`s that name the size and the limit.
class SparseMemory {
 public:
  /// Zeros, in `parts_each` parts for each process. Only `ulimit` makes a part shorter than
  /// seven eighths of `least_bytes`.
  static std::shared_ptr<SparseMemory> create(std::size_t processes, std::size_t parts_each,
                                              std::uint64_t least_bytes = 0);
  /// Uses what another process created, and owns the descriptor from now on.
  static std::shared_ptr<SparseMemory> adopt(int descriptor);

  SparseMemory(const SparseMemory&) = delete;
  SparseMemory& operator=(const SparseMemory&) = delete;
  ~SparseMemory();

  /// Close-on-exec.
  [[nodiscard]] int descriptor() const;
  [[nodiscard]] std::size_t parts() const { return parts_; }
  [[nodiscard]] std::size_t part_bytes() const { return part_bytes_; }

  /// Each part begins at a multiple of this, in every process.
  [[nodiscard]] std::size_t part_alignment() const;

  /// The parts follow each other.
  [[nodiscard]] std::byte* part(std::size_t index) {
    std::byte* const first = data_.load(std::memory_order_acquire);
    return (first != nullptr ? first : map()) + index * part_bytes_;
  }
  /// True if `pointer` lies in some part. It never maps the memory.
  [[nodiscard]] bool contains(const std::byte* pointer) const {
    const std::byte* const first = data_.load(std::memory_order_acquire);
    return first != nullptr && !std::less()(pointer, first) &&
           std::less()(pointer, first + parts_ * part_bytes_);
  }

  /// Makes bytes of a part ready for use, as zeros, after `admit`. No access to them will fault.
  void commit(std::size_t index, std::size_t offset, std::size_t bytes);
  void decommit(std::size_t index, std::size_t offset, std::size_t bytes);
  /// As `commit`, for a few bytes that stay for good, and that others may be using already.
  void populate(std::size_t index, std::size_t offset, std::size_t bytes);

  // The steps of those two, for an allocator that keeps its free pages.

  /// Counts bytes that are about to be used. It throws if the host could not hold them beside those
  /// that all processes have been admitted.
  void admit(std::size_t bytes);
  void retract(std::size_t bytes);
  /// Gives the pages back to the host, and leaves zeros.
  void clear(std::span<std::byte> block);
  /// Huge pages make long copies faster, but are allocated whole and at once. So a block gets them
  /// only if it is neither short, nor so long that it may stay mostly untouched.
  void use_huge_pages(std::span<std::byte> block);
  static constexpr std::size_t longest_in_huge_pages = std::size_t{64} << 20;

  /// Makes the end of a part ready to stand for `pages`, which are whole, and returns that end. It
  /// holds zeros. A process can have one such alias, though for several parts.
  std::span<std::byte> reserve_alias(std::size_t index, std::span<std::byte> pages);
  /// The same byte in a part, if `pointer` lies in the alias. Otherwise `pointer` itself.
  [[nodiscard]] const std::byte* without_alias(std::size_t index, const std::byte* pointer) {
    const std::size_t offset = offset_from(alias_.data(), pointer);
    return offset < alias_.size() ? aliased(index) + offset : pointer;
  }
  /// The reverse.
  [[nodiscard]] std::byte* with_alias(std::size_t index, std::byte* pointer) {
    const std::size_t offset = offset_from(aliased(index), pointer);
    return offset < alias_.size() ? &alias_[offset] : pointer;
  }

  /// Maps whole pages of a part at `target` too, in the place of what was there.
  void map_at(std::span<const std::byte> pages, std::byte* target);

  /// Copies those of `pages` that have been touched to the same offsets of `target`.
  void copy_touched(std::span<const std::byte> pages, std::byte* target);

 private:
  struct Impl;
  explicit SparseMemory(std::unique_ptr<Impl> impl);

  static std::size_t offset_from(const std::byte* first, const std::byte* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(first);
  }

  std::byte* aliased(std::size_t index) { return part(index + 1) - alias_.size(); }
  [[gnu::cold]] std::byte* map();
  void require_in_part(std::size_t offset, std::size_t bytes) const;
  [[nodiscard]] std::size_t file_offset(const std::byte* pointer);

  std::unique_ptr<Impl> impl_;
  std::size_t parts_ = 0;
  std::size_t part_bytes_ = 0;
  std::atomic<std::byte*> data_ = nullptr;
  std::span<std::byte> alias_;
};

}  // namespace tilecast::base
