// What only some chips have. Everything works without any of them, but messages need remote memory.
#pragma once

namespace tilecast::mpb {

/// A port declares the most that it can offer as `Port::capabilities`, so that code for the rest is
/// never compiled. `Chip::capabilities` is what the job at hand has, which is less only on a port
/// that serves several chips. port.hpp lists the functions that each capability needs.
struct Capabilities {
  int dma_ports = 0;           ///< Transfers that run at once; 0 if a core copies each line itself.
  bool posted_writes = false;  ///< A remote write costs less than a remote read, so senders push.
  bool coherent = false;       ///< The MPBs lie in coherent caches.
  bool shared_memory = false;  ///< The cores share off-chip memory, mapped for plain pointers.
  bool remote_memory = false;  ///< Addresses may lie in `Space::remote`.
  bool atomics = false;        ///< Remote memory has atomic operations.
  bool multicast = false;      ///< The network copies one put to a rectangle of tiles.
  bool zero_copy = false;      ///< A program's own buffers may lie in remote memory.
  bool clock_control = false;  ///< A program can change the clock of a tile.
  bool virtual_time = false;   ///< Time passes only as the port is told.
  bool offload = false;        ///< Collectives run on a second processor of each tile.
};

}  // namespace tilecast::mpb
