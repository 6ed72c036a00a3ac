// Accesses to a served part of a window. The origin sends a header, and a body if the operand or
// the target's layout does not fit in that. The owner carries out each origin's accesses in order.
#pragma once

#include <cstddef>

#include "lib/mpi/windows/update.hpp"
#include "lib/mpi/windows/window.hpp"

namespace tilecast::mpi {

// Both need a `Call`.
void start_serving(Window& window);
void stop_serving(Call& call, Window& window);

struct Access {
  Update update;
  Data operand = {};
  Data result = {};
  Data target = {};  ///< Its origin is an offset in the part.
  std::size_t bytes = 0;
};

/// Adds the access's messages to `transfers`.
void request_access(const Call& call, Window& window, std::size_t rank, const Access& access,
                    TransferSet& transfers);

}  // namespace tilecast::mpi
