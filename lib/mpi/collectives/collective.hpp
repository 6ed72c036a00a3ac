// One call of a collective, in MPI's terms, and its way to the runtime's schedules.
#pragma once

#include <cstddef>
#include <span>

#include "lib/mpi/datatypes/reduction.hpp"
#include "lib/mpi/objects/communicator.hpp"

namespace tilecast::mpi {

using collectives::Op;

struct Collective {
  Op op;
  Communicator& communicator;
  int root = 0;
  /// A whole buffer, or in the forms with counts a block for each rank. Empty if this rank has no
  /// such buffer.
  std::span<const Data> in = {};
  std::span<const Data> out = {};
  /// The side that is empty lies within the other.
  bool in_place = false;
  /// One block. In the forms with counts it is this rank's own, and in an alltoallv none.
  Data block = {};
  const Reduction* reduction = nullptr;
  /// For a reduction that computes more than `out` takes, or would put it in another place: the
  /// result goes to the library's memory, and `out` gets its part from `skipped` bytes on.
  bool stages_result = false;
  std::size_t skipped = 0;

  [[nodiscard]] std::size_t block_bytes() const {
    return block.type != nullptr ? block.bytes() : 0;
  }
};

/// With a `request`, it only begins the call.
void run_in_general(Site site, const Collective& collective, MPI_Request* request);

/// A blocking call without counts, whose buffers are contiguous.
void run_straight(Site site, const Collective& collective);

inline void run(Site site, const Collective& collective, MPI_Request* request) {
  const auto is_contiguous = [](std::span<const Data> side) {
    return side.empty() || side.front().is_contiguous();
  };
  const bool straight = request == nullptr && process.plain &&
                        !collectives::has_counts(collective.op) && !collective.stages_result &&
                        is_contiguous(collective.in) && is_contiguous(collective.out);
  straight ? run_straight(site, collective) : run_in_general(site, collective, request);
}

}  // namespace tilecast::mpi
