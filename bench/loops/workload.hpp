// One core's buffer for a cell: what goes into each call, and what must come out. Its data
// depends on the round, so that nothing stale passes for a result.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/loops/cell.hpp"

namespace tilecast::bench {

struct Round {
  std::uint64_t number = 0;
  int root = 0;
};

/// How much of each block a round writes and checks.
enum class Coverage : std::uint8_t { first_word, whole };

/// The bytes that one core sends to another in some round. No two of its words are equal.
class Pattern {
 public:
  Pattern(std::uint64_t round, int from, int to)
      : first_(round * 0x9E37'79B9'7F4A'7C15 +
               static_cast<std::uint64_t>(from) * 0x1'0000'0001'0003 +
               static_cast<std::uint64_t>(to) * 0x100'0000'0107 + 1) {}

  void write(std::span<std::byte> data) const {
    const std::size_t words = data.size() / word_bytes;
    std::uint64_t word = first_;
    for (std::size_t index = 0; index < words; ++index, word += step) {
      std::memcpy(&data[index * word_bytes], &word, word_bytes);
    }
    for (std::byte& byte : data.subspan(words * word_bytes)) {
      byte = static_cast<std::byte>(word);
      word >>= 8U;
    }
  }

  [[nodiscard]] bool fills(std::span<const std::byte> data) const {
    const std::size_t words = data.size() / word_bytes;
    std::uint64_t word = first_;
    std::uint64_t differences = 0;
    for (std::size_t index = 0; index < words; ++index, word += step) {
      std::uint64_t found = 0;
      std::memcpy(&found, &data[index * word_bytes], word_bytes);
      differences |= found ^ word;
    }
    for (const std::byte byte : data.subspan(words * word_bytes)) {
      differences |= static_cast<std::uint64_t>(byte ^ static_cast<std::byte>(word));
      word >>= 8U;
    }
    return differences == 0;
  }

  static constexpr std::size_t word_bytes = sizeof(std::uint64_t);

 private:
  static constexpr std::uint64_t step = 0xD6E8'FEB8'6659'FD93;
  std::uint64_t first_;
};

template <class T>
std::span<T> elements_of(std::span<std::byte> data) {
  return {reinterpret_cast<T*>(data.data()), data.size() / sizeof(T)};
}

[[noreturn, gnu::cold]] inline void report_wrong_data(TimedOp op, int rank) {
  throw std::runtime_error(std::string(name_of(op)) + " left wrong data on core " +
                           std::to_string(rank));
}

class Workload {
 public:
  /// It allocates its memory unless it is given some, which must have `bytes_needed`.
  Workload(const Cell& cell, int rank, int cores, std::byte* memory = nullptr)
      : cell_(cell),
        rank_(rank),
        cores_(cores),
        blocks_(collectives::has_blocks(cell.op.collective) ? cores : 1) {
    if (collectives::has_counts(cell.op.collective)) count_blocks();
    if (memory == nullptr) {
      // Left untouched, so that the blocks which this core never uses take no memory.
      owned_.reset(static_cast<std::byte*>(std::aligned_alloc(alignment(), bytes_needed())));
      memory = owned_.get();
    }
    if (memory == nullptr) throw std::bad_alloc();
    output_ = memory;
    input_ = in_place() ? memory : memory + bytes_needed() / 2;
  }

  [[nodiscard]] std::size_t bytes_needed() const {
    return (total_bytes() / alignment() + 1) * alignment() * (in_place() ? 1 : 2);
  }
  /// Only an emulated job has over 4,096 cores. There alignment changes no time, and takes memory.
  [[nodiscard]] std::size_t alignment() const { return cores_ > 4096 ? 16 : page_bytes; }

  /// A broadcast and a message have only one buffer.
  [[nodiscard]] bool in_place() const {
    return cell_.style != Style::out_of_place || cell_.op.collective == Op::broadcast;
  }

  [[nodiscard]] const Cell& cell() const { return cell_; }
  [[nodiscard]] std::span<std::byte> all() const { return {output_, total_bytes()}; }
  [[nodiscard]] std::span<std::byte> block(int index) const {
    const auto at = static_cast<std::size_t>(index);
    if (!counts_.empty()) [[unlikely]] {
      return {output_ + offsets_[at], counts_[at]};
    }
    return {output_ + at * cell_.bytes, cell_.bytes};
  }
  /// The blocks' lengths, in a form with counts.
  [[nodiscard]] std::span<const std::size_t> counts() const { return counts_; }
  /// The input that corresponds to a part of the output.
  [[nodiscard]] std::span<std::byte> input_for(std::span<std::byte> output) const {
    return {input_ + (output.data() - output_), output.size()};
  }

  /// Writes this core's input.
  [[gnu::always_inline]] void prepare(Round round, Coverage coverage) const {
    if (cell_.style != Style::plain) act_before_call(round);
    const auto write_block = [&](int index, int to) {
      Pattern(round.number, rank_, to).write(input_for(part(index, coverage)));
    };
    switch (cell_.op.collective) {
      case Op::broadcast:
        if (rank_ == round.root) write_block(0, 0);
        break;
      case Op::gather:
      case Op::gatherv:
      case Op::allgather:
      case Op::allgatherv:
        write_block(rank_, 0);
        break;
      case Op::scatter:
      case Op::scatterv:
      case Op::alltoall:
      case Op::alltoallv:
        if (collectives::is_rooted(cell_.op.collective) && rank_ != round.root) break;
        for (int to = 0; to < cores_; ++to) write_block(to, to);
        break;
      default:
        if (!collectives::combines(cell_.op.collective)) break;
        for (int index = 0; index < blocks_; ++index) write_terms(round, index, coverage);
    }
  }

  /// Throws unless this core's output is right.
  void check(Round round, Coverage coverage) const {
    if (!correct(round, coverage)) report_wrong_data(cell_.op, rank_);
  }

 private:
  static constexpr std::size_t page_bytes = 4096;

  struct Free {
    void operator()(std::byte* memory) const { std::free(memory); }
  };

  [[nodiscard]] std::size_t total_bytes() const {
    return counts_.empty() ? cell_.bytes * static_cast<std::size_t>(blocks_) : offsets_.back();
  }

  void count_blocks() {
    offsets_.push_back(0);
    for (int index = 0; index < cores_; ++index) {
      counts_.push_back(counted_bytes(cell_, rank_, index, cores_));
      offsets_.push_back(offsets_.back() + counts_.back());
    }
  }

  [[nodiscard]] std::span<std::byte> part(int index, Coverage coverage) const {
    const std::span<std::byte> data = block(index);
    return coverage == Coverage::whole ? data
                                       : data.first(std::min(data.size(), Pattern::word_bytes));
  }

  /// Out of line, so that a plain loop stays short.
  [[gnu::noinline]] void act_before_call(Round round) const {
    if (cell_.style == Style::touched) touch_lines();
    if (cell_.style == Style::jittered) spin_at_random(round);
  }

  void touch_lines() const {
    constexpr std::size_t line_bytes = 64;
    volatile std::byte* const first = output_;
    for (std::size_t at = 0; at < total_bytes(); at += line_bytes) first[at] = first[at];
  }

  void spin_at_random(Round round) const {
    for (std::int64_t left = 2 * offset(round, rank_, 0); left > 0; --left) asm volatile("");
  }

  [[nodiscard]] bool correct(Round round, Coverage coverage) const {
    const auto holds = [&](int index, int from, int to) {
      return Pattern(round.number, from, to).fills(part(index, coverage));
    };
    const auto holds_from_each = [&](int to) {
      bool right = true;
      for (int from = 0; from < cores_; ++from) right = right && holds(from, from, to);
      return right;
    };
    switch (cell_.op.collective) {
      case Op::broadcast:
        return (cell_.op == PairOp::pingpong && rank_ > 1) || holds(0, round.root, 0);
      case Op::scatter:
      case Op::scatterv:
        return holds(rank_, round.root, rank_);
      case Op::gather:
      case Op::gatherv:
        return rank_ != round.root || holds_from_each(0);
      case Op::allgather:
      case Op::allgatherv:
        return holds_from_each(0);
      case Op::alltoall:
      case Op::alltoallv:
        return holds_from_each(rank_);
      case Op::reduce:
        return rank_ != round.root || holds_sums(round, 0, cores_, coverage);
      case Op::allreduce:
        return holds_sums(round, 0, cores_, coverage);
      case Op::reduce_scatter:
        return holds_sums(round, rank_, cores_, coverage);
      case Op::scan:
        return holds_sums(round, 0, rank_ + 1, coverage);
      default:
        return true;
    }
  }

  // Rank r contributes r + 1 + offset to each sum. These are small whole numbers, so a sum is exact
  // in any order, and has a closed form.
  static std::int64_t offset(Round round, int block, std::size_t element) {
    const std::uint64_t index = (static_cast<std::uint64_t>(block) << 40U) + element;
    return static_cast<std::int64_t>(((index + round.number) * 0x9E37'79B9'7F4A'7C15) >> 54U);
  }

  void write_terms(Round round, int index, Coverage coverage) const {
    with_type(cell_.element, [&]<class T>(T) {
      std::size_t element = 0;
      for (T& term : elements_of<T>(input_for(part(index, coverage)))) {
        term = static_cast<T>(rank_ + 1 + offset(round, index, element++));
      }
    });
  }

  [[nodiscard]] bool holds_sums(Round round, int index, std::int64_t ranks,
                                Coverage coverage) const {
    return with_type(cell_.element, [&]<class T>(T) {
      std::size_t element = 0;
      for (const T sum : elements_of<T>(part(index, coverage))) {
        const std::int64_t terms =
            ranks * (ranks + 1) / 2 + ranks * offset(round, index, element++);
        if (sum != static_cast<T>(terms)) return false;
      }
      return true;
    });
  }

  Cell cell_;
  int rank_;
  int cores_;
  int blocks_;
  std::vector<std::size_t> counts_;
  std::vector<std::size_t> offsets_;
  std::unique_ptr<std::byte, Free> owned_;
  std::byte* input_ = nullptr;
  std::byte* output_ = nullptr;
};

}  // namespace tilecast::bench
