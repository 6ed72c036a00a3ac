// OpenSHMEM's collectives, as the runtime's. The same functions serve teams and active sets.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/shmem/calls/transfers.hpp"
#include "tilecast/detail/op.hpp"
#include "tilecast/operators.hpp"

namespace tilecast::shmem {

using collectives::Op;

inline lib::Invocation barrier_on(const lib::TeamState& team) {
  return {.problem = {.op = Op::barrier, .group = &team.group}};
}

void sync(Site site, lib::TeamState& team);
/// A quiet of the default context, and then a sync.
void barrier(Site site, lib::TeamState& team);

enum class RootDest : std::uint8_t { written, untouched };
void broadcast(Site site, lib::TeamState& team, const Block& block, int root, RootDest root_dest);
/// `op` is an allgather or an alltoall, of `block.count` elements from each PE to each.
void exchange(Site site, lib::TeamState& team, Op op, const Block& block);
/// Each PE has its own count.
void collect(Site site, lib::TeamState& team, const Block& block);
void alltoall_strided(Site site, lib::TeamState& team, const Block& block, const Strides& strides);

struct Reduction {
  Op op;  ///< An allreduce or a scan.
  detail::Kernel kernel;
  const char* name;
  detail::Scalar scalar;
};
void reduce(Site site, lib::TeamState& team, const Block& block, const Reduction& reduction);

}  // namespace tilecast::shmem
