// One call of a collective, as every core of the team sees it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "collectives/operations/operations.hpp"
#include "mpb/port/chip.hpp"
#include "mpb/port/move.hpp"
#include "rma/group/group.hpp"

namespace tilecast::collectives {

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
  /// Each core places the blocks of an allgatherv as it likes. A transfer must then carry one
  /// block, and cannot be a put.
  bool private_layout = false;
  /// The forms with counts: P + 1 byte offsets that bound the blocks. They are the same on every
  /// core, except in alltoallv, where they describe this core's input, and `output_offsets` its
  /// output. In scatterv and gatherv, a core other than the root may know only its own block.
  std::span<const std::size_t> offsets = {};
  std::span<const std::size_t> output_offsets = {};
  /// Where the P blocks begin, if they do not lie end to end. The offsets still give their lengths.
  const std::size_t* starts = nullptr;
  const std::size_t* output_starts = nullptr;

  [[nodiscard]] int size() const { return group->size; }
  [[nodiscard]] const mpb::Chip& chip() const { return *group->chip; }
  [[nodiscard]] bool has_dma() const { return chip().capabilities.dma_ports > 0; }
};

/// The chip's time to combine one line of the call's elements.
inline mpb::Picoseconds combine_cost(const Problem& problem) {
  const mpb::Costs& costs = problem.chip().costs;
  return problem.arithmetic == mpb::Arithmetic::floating ? costs.combine_floats
                                                         : costs.combine_integers;
}

}  // namespace tilecast::collectives
