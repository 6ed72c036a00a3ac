// The cores' private memories: on their tiles or behind memory controllers, with or without caches.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/chip/floorplan.hpp"
#include "emulator/memory/address_map.hpp"
#include "emulator/memory/cache.hpp"
#include "emulator/network/network.hpp"

namespace tilecast::emulator {

/// Some bytes of a move's private buffer, by host address.
struct PrivateAccess {
  std::uint64_t address = 0;
  std::uint32_t bytes = 0;
  std::uint64_t buffer_end = 0;
  bool write = false;
};

class Memories {
 public:
  Memories(const Floorplan& floorplan, Network& network);

  /// `cycle` is the period of the core's clock.
  void access(Packet& packet, int core, Picoseconds cycle, const PrivateAccess& access) {
    const auto index = static_cast<std::size_t>(core);
    if (!hierarchies_.empty()) return access_lines(packet, hierarchies_[index], cycle, access);
    packet.pass(banks_[index], width_.time_for(access.bytes), access.bytes);
  }
  void forget_caches(int core);

  [[nodiscard]] const Usage& controller_usage(std::size_t index) const {
    return banks_[index].usage();
  }

 private:
  struct Hierarchy {
    AddressMap addresses;
    Cache l1;
    Cache l2;
    std::size_t bank = 0;
    RoundTrip trip = {};  ///< To its memory controller, if the chip has any.
  };

  void access_lines(Packet& packet, Hierarchy& core, Picoseconds cycle,
                    const PrivateAccess& access);
  void access_line(Packet& packet, Hierarchy& core, Picoseconds cycle, std::uint64_t line,
                   bool write);
  void access_bank(Packet& packet, Hierarchy& core, Picoseconds cycle, bool write);

  const Description& chip_;
  Network& network_;
  Width width_;
  std::vector<Resource> banks_;  ///< The controllers, or else one for each core.
  /// By core. Empty if memory is a scratchpad, which DMA streams through.
  std::vector<Hierarchy> hierarchies_;
};

}  // namespace tilecast::emulator
