// Zeros in this core's remote memory, which no other core takes part in allocating.
#pragma once

#include <cstddef>
#include <optional>

#include "lib/mpi/objects/communicator.hpp"

namespace tilecast::mpi {

/// Its offset. If there is no room, `refusal` says why.
inline std::optional<std::size_t> try_allocate_remote(std::size_t bytes, base::Text& refusal,
                                                      std::size_t alignment = 1) {
  return process.backend->teams().share(process.self->team, bytes, refusal, alignment);
}

/// This and `release_remote` need a `Call`.
inline mpb::Address allocate_remote(std::size_t bytes, std::size_t alignment = 1) {
  base::Text refusal;
  const std::optional<std::size_t> offset = try_allocate_remote(bytes, refusal, alignment);
  if (!offset) {
    fail(MPI_ERR_NO_MEM, "remote memory has no room for %zu bytes: %s", bytes,
         std::string(refusal.view()).c_str());
  }
  return {process.world->rank, *offset, mpb::Space::remote};
}

inline void release_remote(mpb::Address block) {
  process.backend->teams().release(process.self->team, block.offset, /*later=*/false, block.space);
}

}  // namespace tilecast::mpi
