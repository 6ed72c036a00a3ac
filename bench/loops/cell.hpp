// One thing to time: an operation at a size, which is one cell of a table of results. This folder
// uses nothing of tilecast but its table of collectives, so the MPI peers can run the same loops.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "collectives/operations/operations.hpp"

namespace tilecast::bench {

using collectives::Op;

/// The operations between two cores, which the benchmarks add to the collectives.
enum class PairOp : std::uint8_t { none, put, get, pingpong };

/// A collective or a `PairOp`. Either converts to it.
struct TimedOp {
  constexpr TimedOp(Op op) : collective(op) {}
  constexpr TimedOp(PairOp op) : pair(op) {}
  friend constexpr bool operator==(TimedOp, TimedOp) = default;

  PairOp pair = PairOp::none;
  /// A `PairOp` has the buffers of a broadcast: it too copies one block from one core.
  Op collective = Op::broadcast;
  bool sparse = false;  ///< Each core of an alltoallv has a block for only one other.
};

inline constexpr TimedOp sparse_alltoallv = [] {
  TimedOp op = Op::alltoallv;
  op.sparse = true;
  return op;
}();

constexpr bool is_collective(TimedOp op) { return op.pair == PairOp::none; }
constexpr bool is_one_sided(TimedOp op) { return op == PairOp::put || op == PairOp::get; }

constexpr std::string_view name_of(TimedOp op) {
  if (op.sparse) return "sparse-alltoallv";
  if (is_collective(op)) return collectives::op_name(op.collective);
  return op == PairOp::put ? "put" : op == PairOp::get ? "get" : "pingpong";
}

/// All that the loops can time. They have no data for the exclusive scan.
inline std::vector<TimedOp> timed_ops() {
  std::vector<TimedOp> ops = {PairOp::put, PairOp::get, PairOp::pingpong};
  for (std::size_t index = 0; index < collectives::op_count; ++index) {
    const auto op = static_cast<Op>(index);
    if (op != Op::exclusive_scan) ops.emplace_back(op);
  }
  ops.push_back(sparse_alltoallv);
  return ops;
}

inline std::optional<TimedOp> find_op(std::string_view name) {
  for (const TimedOp op : timed_ops()) {
    if (name_of(op) == name) return op;
  }
  return std::nullopt;
}

/// What a reduction sums.
enum class Element : std::uint8_t { float64, int64, int32 };
inline constexpr std::array<std::string_view, 3> element_names = {"float64", "int64", "int32"};

template <class Enum, std::size_t count>
constexpr std::optional<Enum> named(const std::array<std::string_view, count>& names,
                                    std::string_view name) {
  for (std::size_t index = 0; index < count; ++index) {
    if (names[index] == name) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

/// Calls `function` with a zero of the element's type.
template <class Function>
constexpr decltype(auto) with_type(Element element, Function function) {
  if (element == Element::float64) return function(double{});
  if (element == Element::int64) return function(std::int64_t{});
  return function(std::int32_t{});
}

constexpr std::size_t size_of(Element element) {
  return with_type(element, [](auto zero) { return sizeof zero; });
}

/// What a program does round its calls.
enum class Style : std::uint8_t {
  plain,         ///< Nothing: the calls are in place, and back to back.
  touched,       ///< Every core reads and writes each line of its buffer before each call.
  out_of_place,  ///< The input and the output are apart.
  jittered,      ///< Each core comes to each call up to some thousand cycles late.
};

inline constexpr std::array<std::string_view, 4> style_names = {"plain", "touched", "out-of-place",
                                                                "jittered"};

struct Cell {
  TimedOp op = Op::barrier;
  std::size_t bytes = 0;  ///< Of each block, or of the longest, or else of the whole vector.
  Element element = Element::float64;
  Style style = Style::plain;
};

/// In a form with counts, the length of one block of `rank`'s buffer. Blocks have 4, 3, 2 and 1
/// quarters of the cell's bytes in turn. Two cores of an alltoallv have the same length for each
/// other, so it can be in place. In a sparse one, the first and the last rank are partners, and so
/// on inwards.
constexpr std::size_t counted_bytes(const Cell& cell, int rank, int block, int cores) {
  if (cell.op.sparse) return rank + block == cores - 1 ? cell.bytes : 0;
  const int turn = cell.op == Op::alltoallv ? rank + block : block;
  return cell.bytes - cell.bytes / 4 * static_cast<std::size_t>(turn % 4);
}

}  // namespace tilecast::bench
