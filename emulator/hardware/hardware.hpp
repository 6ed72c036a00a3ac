// The timing model: how long each access takes in the network, the MPB ports and the memories. It
// holds no data and no events. Its caller, the kernel, makes accesses in order of virtual time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "emulator/chip/floorplan.hpp"
#include "emulator/hardware/move_info.hpp"
#include "emulator/memory/memories.hpp"
#include "emulator/memory/mpb_port.hpp"
#include "emulator/network/network.hpp"

namespace tilecast::emulator {

/// A core, or the offload engine beside it.
struct Processor {
  int core = 0;
  bool offload = false;
};

struct WriteTimes {
  Picoseconds lands = 0;     ///< When others can see it.
  Picoseconds complete = 0;  ///< When the writer may continue.
};

/// The progress of a move that DMA sends in packets.
struct DmaTransfer {
  std::size_t queue = 0;     ///< A DMA port, or the extra queue for moves within the tile.
  Picoseconds issue = 0;     ///< The processor's time to begin it.
  Picoseconds start_up = 0;  ///< From then until the first packet can leave.
  RoundTrip source;          ///< If the source lies in another core's MPB.
  RoundTrip target;          ///< Likewise.
  std::uint64_t done = 0;
  Picoseconds request_time = 0;  ///< How long a get took to reach its source.
  Picoseconds arrives = 0;       ///< When the last byte sent so far arrives.
};

struct TileUsage {
  Tile tile;
  Usage usage;
};

class Hardware {
 public:
  /// `now` is the caller's clock. Without `contention` no packet ever waits for another.
  Hardware(const Floorplan& floorplan, const Picoseconds& now, bool contention);

  [[nodiscard]] bool has_dma() const { return chip_.dma.ports > 0; }
  [[nodiscard]] Picoseconds cycle(int core) const {
    return cycles_[static_cast<std::size_t>(core)];
  }
  /// Applies to all cores of that core's tile. Does nothing if the chip's clock is fixed.
  void set_clock_divider(int core, int divider);
  void forget_caches(int core) { memories_.forget_caches(core); }

  /// The processor's own time to begin an access that needs no DMA.
  [[nodiscard]] Picoseconds overhead(Processor processor) const {
    return issue_time(processor, chip_.core.overhead_cycles);
  }
  /// The processor's time to begin a read or a write of `target`. The accesses below start
  /// after it.
  [[nodiscard]] Picoseconds issue(Processor processor, mpb::Address target, bool write) const {
    if (!has_dma() || is_on_tile(processor.core, target)) return overhead(processor);
    return issue_time(processor, (write ? chip_.dma.put : chip_.dma.get).issue_cycles);
  }

  /// Returns when the line, or the state of the lock, reaches the reader.
  Picoseconds read_line(int core, mpb::Address line, Picoseconds start);
  WriteTimes write_line(int core, mpb::Address line, Picoseconds start);
  /// `read_line` on an idle chip.
  [[nodiscard]] Picoseconds poll_time(int core, mpb::Address line) const;
  /// Counts, or stops counting, a core that polls that MPB once in each `period`.
  void add_poller(int core, mpb::Address line, Picoseconds period) {
    add_pollers(1, core, line, period);
  }
  void remove_poller(int core, mpb::Address line, Picoseconds period) {
    add_pollers(-1, core, line, period);
  }

  // For a core that copies each line itself.
  [[nodiscard]] std::uint64_t lines_of(const MoveInfo& move) const;
  WriteTimes copy_line(Processor processor, const MoveInfo& move, std::uint64_t line,
                       Picoseconds start);

  // For DMA.
  [[nodiscard]] std::size_t dma_queues() const {
    return static_cast<std::size_t>(chip_.dma.ports) + 1;
  }
  void begin_dma(Processor processor, const MoveInfo& move, DmaTransfer& dma) const;
  /// Sends the next packet. Returns when the DMA queue may send another.
  Picoseconds send_packet(Processor processor, const MoveInfo& move, DmaTransfer& dma,
                          Picoseconds start);
  /// Sends the signal and the acknowledgement, after the last packet, which left at `start`.
  WriteTimes finish_dma(int core, const MoveInfo& move, const DmaTransfer& dma, Picoseconds start);

  [[nodiscard]] std::vector<LinkUsage> link_usage() const { return network_.usage(); }
  [[nodiscard]] std::vector<TileUsage> mpb_usage() const;
  [[nodiscard]] std::vector<TileUsage> controller_usage() const;

 private:
  [[nodiscard]] Packet packet_at(Picoseconds start) const {
    return {.now = now_, .contends = contention_, .head = start, .tail = start};
  }
  [[nodiscard]] bool is_off_chip(mpb::Address address) const {
    return address.in_remote_memory() && !chip_.memory.controllers.empty();
  }
  /// True for the core's own MPB, and for its own remote memory if that lies beside it.
  [[nodiscard]] bool is_on_tile(int core, mpb::Address address) const {
    return address.core == core && !is_off_chip(address);
  }
  /// A core that copies goes through its router even for its own MPB.
  [[nodiscard]] bool crosses_network(int core, mpb::Address address) const {
    return !is_on_tile(core, address) || !has_dma();
  }
  [[nodiscard]] bool is_far(int core, mpb::Address address) const {
    return address && !is_on_tile(core, address);
  }
  [[nodiscard]] RoundTrip round_trip(int core, mpb::Address address,
                                     mpb::Direction hint = mpb::Direction::any) const {
    const Tile there = is_off_chip(address) ? memories_.controller_of(address.core)
                                            : floorplan_.tile(address.core);
    return network_.topology().round_trip(floorplan_.tile(core), there, hint);
  }
  [[nodiscard]] MpbPort& port_of(int owner) {
    return ports_[network_.topology().router(floorplan_.tile(owner))];
  }
  [[nodiscard]] Picoseconds issue_time(Processor processor, int cycles) const {
    return cycle(processor.core) * cycles * (processor.offload ? chip_.offload.issue_factor : 1);
  }
  [[nodiscard]] Picoseconds lead_time(int core, mpb::Address address, bool write) const {
    if (!has_dma() && address.in_remote_memory()) {
      return cycle(core) * (write ? chip_.memory.write_core_cycles : chip_.memory.read_core_cycles);
    }
    if (!has_dma()) {
      return cycle(core) * (write ? chip_.core.mpb_write_cycles : chip_.core.mpb_read_cycles);
    }
    const DmaCosts& costs = write ? chip_.dma.put : chip_.dma.get;
    return is_on_tile(core, address) ? 0 : mpb_width_.period * costs.start_cycles;
  }
  void serve(Packet& packet, mpb::Address address, std::uint32_t bytes) {
    if (address.in_remote_memory()) return memories_.serve(packet, address.core, bytes);
    port_of(address.core).serve(packet, mpb_width_.time_for(bytes), bytes);
  }
  void add_pollers(int count, int core, mpb::Address line, Picoseconds period);
  void pace(Packet& packet, const DmaCosts& costs, std::uint32_t bytes) const;
  /// Adds the time that a packet spends within the tile: private reads, combining and private
  /// writes.
  void pass_private(Packet& packet, Processor processor, const MoveInfo& move, std::uint64_t offset,
                    std::uint32_t bytes);
  [[nodiscard]] Picoseconds combine_time(Processor processor, const MoveInfo& move,
                                         std::uint32_t bytes) const;

  const Floorplan& floorplan_;
  const Description& chip_;
  const Picoseconds& now_;
  bool contention_;
  std::uint32_t line_;
  Width mpb_width_;
  Network network_;
  Memories memories_;
  std::vector<MpbPort> ports_;       ///< By router.
  std::vector<Resource> combiners_;  ///< By core, then by its two processors.
  std::vector<Picoseconds> cycles_;  ///< By core.
};

}  // namespace tilecast::emulator
