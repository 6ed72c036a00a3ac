// One call of a collective, as every member of the team sees it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "mpb/port/chip.hpp"
#include "mpb/port/move.hpp"
#include "rma/group/group.hpp"

namespace tilecast::collectives {

/// With P ranks and n = `Problem::bytes`:
///
///   op                     input        output       in place
///   broadcast              (output)     n            always
///   reduce                 n            n at root    input = output
///   allreduce, the scans   n            n            input = output
///   scatter                Pn at root   n            output = input's block `rank`
///   gather                 n            Pn at root   input = output's block `rank`
///   allgather              n            Pn           input = output's block `rank`
///   reduce_scatter         Pn           n            output = input's block `rank`
///   alltoall               Pn           Pn           input = output
///
/// An exclusive scan leaves rank 0's output alone. In the `_v` forms each block has a length of
/// its own, and n is the longest on any core.
enum class Op : std::uint8_t {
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
  scatter_v,
  gather_v,
  allgather_v,
  alltoall_v,
};
inline constexpr std::size_t op_count = static_cast<std::size_t>(Op::alltoall_v) + 1;

/// What a reduction promises about the order of its operands. Each level includes the one before.
enum class Order : std::uint8_t {
  any,      ///< The same on every core and in every run.
  by_rank,  ///< Operands stay in rank order, so the operator need not commute.
  fixed,    ///< Aligned pairs, then pairs of pairs, and so on: the same bits on every chip.
};

using rma::Group;

struct Problem {
  Op op = Op::barrier;
  const Group* group = nullptr;
  int root = 0;
  std::size_t bytes = 0;          ///< Above zero, except in a barrier: empty calls do nothing.
  std::size_t element_bytes = 1;  ///< Blocks that are combined are cut at multiples of this.
  mpb::Arithmetic arithmetic = mpb::Arithmetic::integer;
  Order order = Order::any;
  /// The `_v` forms: P + 1 byte offsets that bound the blocks. The same on every core, except in
  /// alltoall_v, where they describe this core's input, and `output_offsets` its output.
  std::span<const std::size_t> offsets = {};
  std::span<const std::size_t> output_offsets = {};

  [[nodiscard]] int size() const { return group->size; }
};

}  // namespace tilecast::collectives
