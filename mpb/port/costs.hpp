// What a chip's accesses cost at the least. These figures choose among algorithms and give the
// lower bounds: no measured time comes from them.
#pragma once

#include <cstdint>

namespace tilecast::mpb {

using Picoseconds = std::int64_t;

/// A cost for each line, without the hops there and back.
struct LineCosts {
  Picoseconds read = 0;
  Picoseconds write = 0;
};

/// What a transfer costs beside its lines and its hops. Without DMA, each line is a packet.
struct PacketCosts {
  std::uint32_t lines = 1;          ///< The most that a packet holds.
  Picoseconds header = 0;           ///< How long a header occupies a link.
  Picoseconds entry_and_exit = 0;   ///< The time to enter the network and to leave it.
  Picoseconds acknowledgement = 0;  ///< The target's delay for each line of the longest packet.
  Picoseconds read_issue = 0;       ///< As `Costs::issue`, for a remote read.
  Picoseconds read_startup = 0;     ///< As `Costs::startup`.
  Picoseconds single_line = 0;      ///< How long a line that is alone occupies an MPB's port.
  bool tile_links = false;          ///< One link of each network leads into a tile.
};

/// How many times as long as its core an offload engine takes.
struct OffloadFactors {
  int issue = 1;
  int integers = 1;
  int floats = 1;
};

struct Costs {
  Picoseconds issue = 0;        ///< The core's time to begin a move or a flag access.
  Picoseconds local_issue = 0;  ///< ... one that needs no DMA port. Unknown if zero.
  Picoseconds turn = 0;         ///< More than `issue`, if the core's last peer was another.
  Picoseconds setup = 0;        ///< More than `issue`, for a move that is more than a flag's line.
  Picoseconds startup = 0;      ///< From its issue until a DMA transfer's first line leaves.
  /// From one router to the next. In shared memory, the time to move a line between two cores.
  Picoseconds hop = 0;
  Picoseconds reserve_hop = 0;  ///< A multicast's wait for each link to its farthest receiver.

  LineCosts mpb;     ///< The core's time for a line of an MPB.
  LineCosts cache;   ///< ... of private memory that is cached.
  LineCosts memory;  ///< ... of private memory that is not. A cached write fetches the line too.
  std::uint64_t cache_bytes = 0;
  /// If a core has two levels of cache: what the outer one takes, and the size of the inner one.
  LineCosts outer_cache = {};
  std::uint64_t inner_cache_bytes = 0;

  Picoseconds link_service = 0;    ///< How long a line occupies a link.
  Picoseconds port_service = 0;    ///< ... a DMA port, if that is slower than its link.
  Picoseconds mpb_service = 0;     ///< ... an MPB's port.
  Picoseconds memory_service = 0;  ///< ... a memory controller, or a tile's own memory.

  Picoseconds combine_integers = 0;  ///< For a line of 8-byte elements.
  Picoseconds combine_floats = 0;

  Picoseconds context_switch = 0;  ///< Paid for each wait if cores share processors.

  Picoseconds combine_cycle = 0;  ///< Combining takes whole multiples of this. Unknown if zero.
  PacketCosts packets = {};
  OffloadFactors offload = {};

  // For the lower bounds: the least that any kind of access takes, without its hops.
  Picoseconds least_write = 0;  ///< From its issue until it lands where another core can read it.
  /// Of a line that another core wrote: with DMA from its issue, and otherwise without that.
  Picoseconds least_read = 0;
};

}  // namespace tilecast::mpb
