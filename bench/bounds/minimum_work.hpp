// The work that a collective involves whatever the algorithm, in blocks of `Problem::bytes`. Calls
// count as in place, which is never more work.
#pragma once

#include <algorithm>
#include <cstdint>

#include "collectives/schedule/problem.hpp"

namespace tilecast::bench {

using collectives::Op;

/// What one core must do.
struct MinimumWork {
  std::int64_t reads = 0;  ///< Of its private memory.
  std::int64_t writes = 0;
  std::int64_t touches = 0;  ///< Reads and writes, without counting a block twice.
  std::int64_t gets = 0;     ///< Reads of an MPB.
  std::int64_t puts = 0;     ///< Writes to an MPB.
};

struct MinimumTeamWork {
  MinimumWork root;
  MinimumWork other;
  // What all cores must do together.
  std::int64_t gets = 0;
  std::int64_t combines = 0;
};

inline MinimumTeamWork minimum_work(Op op, std::int64_t cores) {
  const std::int64_t rest = cores - 1;
  const auto source = [](std::int64_t blocks) { return MinimumWork{blocks, 0, blocks, 0, blocks}; };
  const auto sink = [](std::int64_t blocks) { return MinimumWork{0, blocks, blocks, blocks, 0}; };
  const auto all_alike = [cores](MinimumWork work, std::int64_t gets, std::int64_t combines) {
    return MinimumTeamWork{work, work, cores * gets, cores * combines};
  };
  const MinimumWork updater{1, 1, 1, 1, 0};
  const MinimumWork exchanger{1, 1, 1, 1, 1};
  switch (op) {
    case Op::broadcast:
    case Op::exclusive_scan:
      return {source(1), sink(1), rest, 0};
    case Op::reduce:
      return {updater, source(1), rest, rest};
    case Op::scan:
      return {source(1), updater, rest, rest};
    case Op::allreduce:
      // P - 1 transfers bring an element's operands together, and as many spread the result.
      return {exchanger, exchanger, 2 * rest, rest};
    case Op::scatter:
      return {source(rest), sink(1), rest, 0};
    case Op::gather:
      return {sink(rest), source(1), rest, 0};
    case Op::allgather:
      return all_alike({1, rest, cores, rest, 1}, rest, 0);
    case Op::reduce_scatter:
      return all_alike({cores, 1, cores, 1, rest}, rest, rest);
    case Op::alltoall:
      return all_alike({rest, rest, rest, rest, rest}, rest, 0);
    default:
      return {};
  }
}

/// The blocks that must cross between two parts of a team, in the busier direction. `near` cores
/// are on the side of the root, and `far` on the other. Not for a barrier, or a form with counts.
inline std::int64_t blocks_across(Op op, std::int64_t near, std::int64_t far) {
  if (near == 0 || far == 0) return 0;
  if (!has_blocks(op)) return 1;
  if (is_rooted(op)) return far;
  return op == Op::alltoall ? near * far : std::max(near, far);
}

}  // namespace tilecast::bench
