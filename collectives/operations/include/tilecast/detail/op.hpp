// The collectives. The public templates name them, so this header is installed with those.
#pragma once

#include <cstdint>

namespace tilecast::collectives {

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
  scatterv,
  gatherv,
  allgatherv,
  alltoallv,
};

}  // namespace tilecast::collectives

namespace tilecast::detail {
using collectives::Op;
}
