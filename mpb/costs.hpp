// What a chip's accesses cost, as far as the planner needs to know. These figures only choose
// among algorithms: no reported time comes from them.
#pragma once

#include <cstdint>

namespace tilecast::mpb {

using Picoseconds = std::int64_t;

/// A cost for each line, without the way there and back.
struct LineCosts {
  Picoseconds read = 0;
  Picoseconds write = 0;
};

struct Costs {
  Picoseconds issue = 0;    ///< The core's time to begin a move or a flag access.
  Picoseconds startup = 0;  ///< From then until a DMA transfer's first line leaves.
  Picoseconds hop = 0;      ///< One router, one way.

  LineCosts mpb;     ///< The core's time for a line of an MPB.
  LineCosts cache;   ///< ... of private memory that is cached.
  LineCosts memory;  ///< ... of private memory that is not.
  std::uint64_t cache_bytes = 0;

  Picoseconds link_service = 0;    ///< How long a line occupies a link.
  Picoseconds mpb_service = 0;     ///< ... an MPB's port.
  Picoseconds memory_service = 0;  ///< ... a memory controller.
  int memory_controllers = 0;

  Picoseconds combine_integers = 0;  ///< For a line of 8-byte elements.
  Picoseconds combine_floats = 0;

  Picoseconds context_switch = 0;  ///< Paid for each wait if cores share processors.
};

}  // namespace tilecast::mpb
