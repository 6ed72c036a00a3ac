// The table of the collectives: their names, and what each takes and gives.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tilecast/detail/op.hpp"

namespace tilecast::collectives {

// With P ranks and n = `Problem::bytes`:
//
//   op                     input        output       in place
//   broadcast              (output)     n            always
//   reduce                 n            n at root    input = output
//   allreduce, the scans   n            n            input = output
//   scatter                Pn at root   n            output = input's block `rank`
//   gather                 n            Pn at root   input = output's block `rank`
//   allgather              n            Pn           input = output's block `rank`
//   reduce_scatter         Pn           n            output = input's block `rank`
//   alltoall               Pn           Pn           input = output
//
// An exclusive scan leaves rank 0's output alone. In the forms with counts, each block has a
// length of its own, and n is the longest on any core.

/// What a collective's input or output holds, and on which cores.
enum class Side : std::uint8_t { block, block_at_root, all_blocks, all_blocks_at_root };

constexpr bool has_all_blocks(Side side) { return side >= Side::all_blocks; }
constexpr bool only_at_root(Side side) {
  return side == Side::block_at_root || side == Side::all_blocks_at_root;
}

struct Operation {
  std::string_view name;  ///< On the command line and in files.
  const char* call;       ///< In the C++ interface.
  Side in;
  Side out;
  unsigned traits;
  const char* stream_call = nullptr;  ///< Null if it has no stream.
};

namespace operations {

using enum Side;
inline constexpr unsigned plain = 0;
inline constexpr unsigned rooted = 1;
inline constexpr unsigned combining = 2;
inline constexpr unsigned with_counts = 4;

/// In the order of `Op`.
inline constexpr auto table = std::to_array<Operation>({
    {"barrier", "barrier", block, block, plain},
    {"broadcast", "broadcast", block, block, rooted, "open_broadcast"},
    {"reduce", "reduce", block, block_at_root, rooted | combining, "open_reduce"},
    {"allreduce", "allreduce", block, block, combining, "open_allreduce"},
    {"scatter", "scatter", all_blocks_at_root, block, rooted, "open_scatter"},
    {"gather", "gather", block, all_blocks_at_root, rooted, "open_gather"},
    {"allgather", "allgather", block, all_blocks, plain, "open_allgather"},
    {"reduce-scatter", "reduce_scatter", all_blocks, block, combining},
    {"alltoall", "alltoall", all_blocks, all_blocks, plain},
    {"scan", "scan", block, block, combining},
    {"exclusive-scan", "exclusive_scan", block, block, combining},
    {"scatterv", "scatterv", all_blocks_at_root, block, rooted | with_counts},
    {"gatherv", "gatherv", block, all_blocks_at_root, rooted | with_counts},
    {"allgatherv", "allgatherv", block, all_blocks, with_counts},
    {"alltoallv", "alltoallv", all_blocks, all_blocks, with_counts},
});
static_assert(table.size() == static_cast<std::size_t>(Op::alltoallv) + 1);

}  // namespace operations

inline constexpr std::size_t op_count = operations::table.size();

constexpr const Operation& operation(Op op) {
  return operations::table[static_cast<std::size_t>(op)];
}

constexpr std::string_view op_name(Op op) { return operation(op).name; }
constexpr bool is_rooted(Op op) { return (operation(op).traits & operations::rooted) != 0; }
constexpr bool combines(Op op) { return (operation(op).traits & operations::combining) != 0; }
constexpr bool has_counts(Op op) { return (operation(op).traits & operations::with_counts) != 0; }
constexpr bool is_scan(Op op) { return op == Op::scan || op == Op::exclusive_scan; }

/// True if a buffer has a block for each core.
constexpr bool has_blocks(Op op) {
  return has_all_blocks(operation(op).in) || has_all_blocks(operation(op).out);
}

/// True if each element of the result depends only on the same element of the inputs.
constexpr bool is_elementwise(Op op) { return op != Op::barrier && !has_blocks(op); }

}  // namespace tilecast::collectives
