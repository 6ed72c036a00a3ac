// The arithmetic that schedules share: counting rounds, and cutting vectors into blocks.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "collectives/schedule/schedule.hpp"

namespace tilecast::collectives {

template <std::integral Number>
constexpr Number ceil_div(Number dividend, Number divisor) {
  return dividend / divisor + (dividend % divisor != 0 ? 1 : 0);
}

/// `value` modulo `size`, never negative.
constexpr int wrap(int value, int size) {
  const int rest = value % size;
  return rest < 0 ? rest + size : rest;
}

/// The caller knows that the result fits.
constexpr int power(int base, int exponent) {
  int result = 1;
  for (; exponent > 0; --exponent) result *= base;
  return result;
}

/// The rounds that it takes to reach `count` cores if each round multiplies them by `base`.
constexpr int ceil_log(int count, int base) {
  int rounds = 0;
  for (std::int64_t reached = 1; reached < count; reached *= base) ++rounds;
  return rounds;
}

/// The least base, from 2 up, that reaches `count` cores in so many rounds.
constexpr int ceil_root(int count, int rounds) {
  if (rounds == 1) return std::max(count, 2);
  int base = 2;
  while (ceil_log(count, base) > rounds) ++base;
  return base;
}

/// Ranks and rounds are `int`; offsets and step indices are not.
constexpr std::size_t to_size(int count) { return static_cast<std::size_t>(count); }

/// For `Step::idle_until`: the core has done its part.
inline constexpr std::size_t never = SIZE_MAX;

/// If neighbours that feed each other forwarded a chunk in the very next step, they would run in
/// lockstep, with the links idle between chunks. Buffering each chunk for one step lets a send
/// leave while the previous step's chunks are still arriving.
inline constexpr std::size_t steps_per_buffered_hop = 2;

/// A range of bytes of a vector, whichever buffer holds it.
struct ByteRange {
  std::size_t offset = 0;
  std::size_t bytes = 0;

  [[nodiscard]] constexpr Block in(Buffer buffer) const { return {buffer, offset, bytes}; }
  [[nodiscard]] constexpr Block input() const { return in(Buffer::input); }
  [[nodiscard]] constexpr Block output() const { return in(Buffer::output); }
  /// The same length, somewhere else.
  [[nodiscard]] constexpr ByteRange at(std::size_t start) const { return {start, bytes}; }
  /// As much of `length` bytes from `start` on as lies inside.
  [[nodiscard]] constexpr ByteRange part(std::size_t start, std::size_t length) const {
    const std::size_t skipped = std::min(start, bytes);
    return {offset + skipped, std::min(length, bytes - skipped)};
  }
};

/// The vector, or in a buffer with a block for each core the first of them.
constexpr ByteRange whole(const Problem& problem) { return {0, problem.bytes}; }

/// All of a buffer that has a block of one length for each core.
inline ByteRange all_blocks(const Problem& problem) {
  return {0, to_size(problem.size()) * problem.bytes};
}

/// A rank's block among P, with `offsets` and `starts` as in a `Problem`.
inline ByteRange block_of(const Problem& problem, int rank, std::span<const std::size_t> offsets,
                          const std::size_t* starts) {
  const std::size_t index = to_size(rank);
  if (offsets.empty()) return {index * problem.bytes, problem.bytes};
  return {starts != nullptr ? starts[index] : offsets[index], offsets[index + 1] - offsets[index]};
}
inline ByteRange block_of(const Problem& problem, int rank) {
  return block_of(problem, rank, problem.offsets, problem.starts);
}
/// The same in the output of an alltoall.
inline ByteRange output_block_of(const Problem& problem, int rank) {
  return block_of(problem, rank, problem.output_offsets, problem.output_starts);
}

/// The blocks of the ranks from `first` up to `end`. The layout must not be private.
inline ByteRange blocks_of(const Problem& problem, int first, int end) {
  if (first >= end) return {};
  const std::size_t start = block_of(problem, first).offset;
  const ByteRange last = block_of(problem, end - 1);
  return {start, last.offset + last.bytes - start};
}

/// A range cut into pieces of one length. The last ones may be short, or empty.
struct Pieces {
  ByteRange all;
  std::size_t length = 0;

  /// `count` neighbouring pieces.
  [[nodiscard]] constexpr ByteRange run(std::size_t first, std::size_t count) const {
    return all.part(first * length, count * length);
  }
  [[nodiscard]] constexpr ByteRange operator[](std::size_t index) const { return run(index, 1); }
  /// How many are not empty.
  [[nodiscard]] constexpr std::size_t count() const { return ceil_div(all.bytes, length); }
};

/// At most `count` pieces of whole elements. Long ones are whole lines too, where elements allow.
inline Pieces cut(const Problem& problem, ByteRange all, int count) {
  const std::size_t line = problem.chip().line_bytes;
  const std::size_t share = ceil_div(all.bytes, to_size(count));
  const bool by_lines = share > line && line % problem.element_bytes == 0;
  const std::size_t unit = by_lines ? line : problem.element_bytes;
  return {all, std::min(all.bytes, ceil_div(share, unit) * unit)};
}

inline Pieces chunks_of(ByteRange all, const Parameters& parameters) {
  return {all, parameters.chunk == 0 ? all.bytes : std::min(parameters.chunk, all.bytes)};
}

/// If chunk 0 is due in step `first`, and one more in each step, the chunk of step `index`; empty
/// if there is none. `next` is lowered to the step of the following chunk, if there is one.
inline ByteRange chunk_due(const Pieces& chunks, std::size_t first, std::size_t index,
                           std::size_t& next) {
  const std::size_t end = first + chunks.count();
  if (index + 1 < end) next = std::min(next, std::max(first, index + 1));
  return index >= first && index < end ? chunks[index - first] : ByteRange{};
}

/// The longest chunk that leaves `depth` slots for each lane, or zero if that gains nothing. A core
/// that receives from the cores it sends to then learns their credit from the chunks that arrive,
/// and never stalls to poll for it.
inline std::size_t chunk_with_implicit_credit(const Problem& problem, const BufferBudget& budget,
                                              int lanes, int depth = 4) {
  const std::size_t line = problem.chip().line_bytes;
  const std::size_t slots = to_size(depth * lanes);
  if (!budget.pushes || !problem.has_dma() || slots > budget.cells) return 0;
  const std::size_t bytes = budget.slot_bytes / line / slots * line;
  return bytes - bytes % problem.element_bytes;
}

/// Scratch space for successive partial results. DMA may still be reading one result when the next
/// arrives, so with DMA they rotate through several buffers, and need not wait for each other.
class RotatingScratch {
 public:
  RotatingScratch(const Problem& problem, std::size_t length, std::size_t buffers_with_dma = 4)
      : length_(length), buffers_(problem.has_dma() ? buffers_with_dma : 1) {}

  [[nodiscard]] std::size_t bytes() const { return buffers_ * length_; }
  /// `range`, which lies within the length, in the buffer for the result numbered `use`.
  [[nodiscard]] Block buffer(std::size_t use, ByteRange range) const {
    return range.at(use % buffers_ * length_ + range.offset).in(Buffer::scratch);
  }
  /// Scratch space of the length of `range`, after all the buffers.
  [[nodiscard]] Block after(ByteRange range) const { return range.at(bytes()).in(Buffer::scratch); }

 private:
  std::size_t length_;
  std::size_t buffers_;
};

}  // namespace tilecast::collectives
