// An algorithm of your own for a collective: two pure functions, which say how many steps it has
// and what each rank sends and receives in each. Link the file into a program, or make a shared
// library of it for `--plugin`. It needs no other part of tilecast.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

namespace tilecast::algorithm {

// With P ranks and n = `Problem::bytes`:
//
//   collective             input        output       in place
//   broadcast              none         n            always
//   reduce                 n            n at root    input = output
//   allreduce, the scans   n            n            input = output
//   scatter                Pn at root   n            output = input's block `rank`
//   gather                 n            Pn at root   input = output's block `rank`
//   allgather              n            Pn           input = output's block `rank`
//   reduce_scatter         Pn           n            output = input's block `rank`
//   alltoall               Pn           Pn           input = output
enum class Collective : std::uint8_t {
  barrier,
  broadcast,
  reduce,
  allreduce,
  scatter,
  gather,
  allgather,
  reduce_scatter,
  alltoall,
  scan,
  exclusive_scan,
};

/// How a reduction combines its operands. Each level includes the one before.
enum class Order : std::uint8_t {
  any,      ///< The same on every rank.
  by_rank,  ///< Operands stay in rank order, so the operator need not commute.
  fixed,    ///< Aligned pairs, then pairs of pairs, and so on.
};

/// Numbers steps and chunks. It is signed, so that the step before a rank's first has a number too.
using Index = std::int64_t;

inline constexpr std::size_t most_parameters = 4;
inline constexpr std::size_t most_candidates = 12;  ///< Of all parameters' values together.
/// A rank's sends in one step. It may have as many receives, copies and combinations together.
inline constexpr std::size_t most_transfers = 64;

enum class Buffer : std::uint8_t { input, output, scratch };

struct Block {
  Buffer buffer = Buffer::output;
  std::size_t offset = 0;
  std::size_t bytes = 0;

  /// As much of `length` bytes from `start` on as lies inside.
  [[nodiscard]] constexpr Block part(std::size_t start, std::size_t length) const {
    const std::size_t skipped = std::min(start, bytes);
    return {buffer, offset + skipped, std::min(length, bytes - skipped)};
  }

  friend bool operator==(const Block&, const Block&) = default;
};

constexpr Block scratch(std::size_t offset, std::size_t bytes) {
  return {Buffer::scratch, offset, bytes};
}

struct Tile {
  int x = 0;
  int y = 0;
};

/// One call of a collective, which is the same on all ranks.
struct Problem {
  Collective collective = Collective::barrier;
  Order order = Order::any;  ///< What the call's operator needs.
  int size = 2;              ///< Of the team: at least 2.
  int root = 0;
  std::size_t bytes = 0;          ///< Above zero, except in a barrier.
  std::size_t element_bytes = 1;  ///< Blocks must be cut at its multiples.
  std::size_t chunk = 0;          ///< The planner's choice if `pipelined`, and otherwise `bytes`.
  std::array<int, most_parameters> parameters = {};  ///< In the order of their declaration.
  /// Ranks fill a rectangle of tiles row by row, `per_tile` at a time. If they do not, they count
  /// as one row.
  int columns = 1;
  int rows = 1;
  int per_tile = 1;

  const void* team_ = nullptr;  ///< Only for `tile`.
  Tile (*tile_of_)(const void* team, int rank) = nullptr;

  /// Where a rank lies on the chip.
  [[nodiscard]] Tile tile(int rank) const { return tile_of_(team_, rank); }

  /// A rank's distance from the root, counting upward and wrapping round.
  [[nodiscard]] constexpr int place_of(int rank) const { return wrap(rank - root); }
  [[nodiscard]] constexpr int rank_at(int place) const { return wrap(place + root); }
  /// `rank` modulo the size, never negative.
  [[nodiscard]] constexpr int wrap(int rank) const { return (rank % size + size) % size; }

  /// The vector. In a buffer with a block for each rank, `count` blocks from `first` on.
  [[nodiscard]] constexpr Block input(int first = 0, int count = 1) const {
    return {Buffer::input, static_cast<std::size_t>(first) * bytes,
            static_cast<std::size_t>(count) * bytes};
  }
  [[nodiscard]] constexpr Block output(int first = 0, int count = 1) const {
    return {Buffer::output, input(first).offset, input(first, count).bytes};
  }

  /// How many chunks `bytes` bytes make.
  [[nodiscard]] constexpr Index chunks() const {
    return bytes == 0 ? 0 : static_cast<Index>((bytes - 1) / chunk + 1);
  }
  /// Empty before the first chunk and after the last.
  [[nodiscard]] constexpr Block chunk_of(const Block& block, Index index) const {
    return block.part(index < 0 ? block.bytes : static_cast<std::size_t>(index) * chunk, chunk);
  }
  /// One of `count` pieces of whole elements. None is longer than the first, and the last ones may
  /// be empty.
  [[nodiscard]] constexpr Block piece_of(const Block& block, int index, int count) const {
    const auto pieces = static_cast<std::size_t>(count);
    const std::size_t length = (block.bytes / element_bytes + pieces - 1) / pieces * element_bytes;
    return block.part(static_cast<std::size_t>(index) * length, length);
  }
};

/// What is the same on all ranks.
struct Shape {
  Index steps = 0;
  /// The most blocks that a rank sends in a step. Consecutive sends of one block count once.
  int sends = 1;
  int receives = 1;  ///< The most that a rank has in a step. Neither may depend on the chunk.
  std::size_t longest = 0;  ///< No block is longer. Zero stands for `Problem::chunk`.
  std::size_t scratch_bytes = 0;
  Order order = Order::any;  ///< What a reduction promises.
};

namespace detail {

enum class Action : std::uint8_t { send, receive, append, prepend, copy, combine, signal, await };

struct Transfer {
  Action action = Action::send;
  int peer = 0;
  Block block;  ///< What is sent, or written.
  Block operand;
  Block source;  ///< In the place of what arrives, in a copy or a combination.
};

}  // namespace detail

/// What one rank does in one step.
///
/// - A send meets a receive of the same length in the same step of its peer. Several between the
///   same two ranks meet in the order listed.
/// - Sends see the buffers as they were before the step. All else applies in the order listed.
/// - An empty block is dropped.
/// - A block that a step writes begins where another of that step begins, or is clear of it.
/// - The same steps run in place and not. They never write the input.
class Step {
 public:
  explicit Step(std::span<detail::Transfer> storage)
      : transfers_(storage.data()), capacity_(storage.size()) {}

  void send(int to, const Block& block) { add({Action::send, to, block, {}, {}}); }
  void receive(int from, const Block& into) { add({Action::receive, from, into, {}, {}}); }
  /// into = operand op arriving
  void append(int from, const Block& operand, const Block& into) {
    add({Action::append, from, into, operand, {}});
  }
  /// into = arriving op operand
  void prepend(int from, const Block& operand, const Block& into) {
    add({Action::prepend, from, into, operand, {}});
  }
  /// Costs nothing if the call is in place and the two blocks coincide.
  void copy(const Block& source, const Block& into) { add({Action::copy, 0, into, {}, source}); }
  /// into = left op right
  void combine(const Block& left, const Block& right, const Block& into) {
    add({Action::combine, 0, into, left, right});
  }

  /// A barrier has only these two, and no other collective has them.
  void signal(int to) { add({Action::signal, to, {}, {}, {}}); }
  void await(int from) { add({Action::await, from, {}, {}, {}}); }

  /// All that were listed, even beyond the storage.
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  using Action = detail::Action;

  void add(const detail::Transfer& transfer) {
    if (transfer.block.bytes == 0 && transfer.action < Action::signal) return;
    if (count_ < capacity_) transfers_[count_] = transfer;
    ++count_;
  }

  detail::Transfer* transfers_;
  std::size_t capacity_;
  std::size_t count_ = 0;
};

/// A number from 1 up, written `name=N` in a spec.
struct Parameter {
  const char* name = nullptr;
  int least = 1;
  int most = 1;
  /// What the planner tries unless a spec gives a value. Without any, it takes `least`.
  std::array<int, most_candidates> candidates = {};
};

struct Collectives {
  constexpr Collectives(std::initializer_list<Collective> all) {
    for (const Collective each : all) bits |= 1U << static_cast<unsigned>(each);
  }

  std::uint32_t bits = 0;
};

/// The functions must depend on nothing but their arguments. Each rank calls them for other ranks
/// too, in any order.
struct Algorithm {
  const char* name = nullptr;
  Collectives collectives = {};
  Shape (*shape)(const Problem& problem) = nullptr;
  void (*step)(const Problem& problem, int rank, Index index, Step& step) = nullptr;
  Parameter parameters[most_parameters] = {};  // NOLINT(*-avoid-c-arrays): it needs fewer braces.
  bool pipelined = false;                      ///< Its steps depend on `Problem::chunk`.
  /// Why it cannot serve a problem, as words that follow its name; or else null.
  const char* (*why_unsupported)(const Problem& problem) = nullptr;
};

}  // namespace tilecast::algorithm

// TILECAST_ALGORITHM(constant); makes a constexpr `Algorithm` known to tilecast.
#include "tilecast/detail/declaration.hpp"  // IWYU pragma: export
