// The cores' private memories: on their tiles or behind memory controllers, with or without caches.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/chip/floorplan.hpp"
#include "emulator/memory/address_map.hpp"
#include "emulator/memory/cache.hpp"
#include "emulator/network/transaction.hpp"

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

  /// `cycle` is the period of the core's clock. `Timed` is a `Packet` or a `Transaction`.
  template <class Timed>
  void access(Timed& packet, int core, Picoseconds cycle, const PrivateAccess& access) {
    const auto index = static_cast<std::size_t>(core);
    if (!hierarchies_.empty()) return access_lines(packet, hierarchies_[index], cycle, access);
    packet.pass(banks_[index], width_.time_for(access.bytes), access.bytes);
  }
  void forget_caches(int core);

  /// The controller behind which a core's memory lies. The chip must have controllers.
  [[nodiscard]] Tile controller_of(int core) const {
    return chip_.memory.controllers[bank_of(core)];
  }
  /// Serves a packet for a core's remote memory, which no cache holds.
  template <class Timed>
  void serve(Timed& packet, int core, std::uint32_t bytes) {
    packet.pass(banks_[bank_of(core)], width_.time_for(bytes), bytes);
    if (!hierarchies_.empty()) packet.delay(chip_.memory.latency_cycles * width_.period);
  }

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

  [[nodiscard]] std::size_t bank_of(int core) const {
    const auto index = static_cast<std::size_t>(core);
    return hierarchies_.empty() ? index : hierarchies_[index].bank;
  }

  template <class Timed>
  void access_lines(Timed& packet, Hierarchy& core, Picoseconds cycle, const PrivateAccess& access);
  template <class Timed>
  void access_line(Timed& packet, Hierarchy& core, Picoseconds cycle, std::uint64_t line,
                   bool write);
  template <class Timed>
  void access_bank(Timed& packet, Hierarchy& core, Picoseconds cycle, bool write);

  const Description& chip_;
  Network& network_;
  Width width_;
  std::vector<Resource> banks_;  ///< The controllers, or else one for each core.
  /// By core. Empty if memory is a scratchpad, which DMA streams through.
  std::vector<Hierarchy> hierarchies_;
};

}  // namespace tilecast::emulator
