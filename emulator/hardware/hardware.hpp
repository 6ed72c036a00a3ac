// The timing model: how long each access takes in the network, the MPB ports and the memories. It
// holds no data. Its caller, the kernel, makes accesses in order of virtual time. Each access has
// two forms: one returns its times at once, and one adds its stages to a `Transaction`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "emulator/chip/floorplan.hpp"
#include "emulator/hardware/move_info.hpp"
#include "emulator/memory/memories.hpp"
#include "emulator/memory/mpb_port.hpp"
#include "emulator/network/transaction.hpp"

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
  bool gets = false;         ///< The network lies between the source and the core.
  bool puts = false;
  RoundTrip source;  ///< If it `gets`.
  RoundTrip target;  ///< If it `puts`.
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
  /// Without `contention` no packet ever waits for another.
  Hardware(const Floorplan& floorplan, EventQueue& events, bool contention);

  /// If so, accesses must be transactions.
  [[nodiscard]] bool has_flits() const { return interconnect_.has_flits(); }
  [[nodiscard]] Interconnect& interconnect() { return interconnect_; }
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

  /// What `issue` takes more if the processor's last transfer had another peer. It remembers this
  /// one.
  [[nodiscard]] Picoseconds turn_to(Processor processor, mpb::Address target, bool write) {
    const int cycles = (write ? chip_.dma.put : chip_.dma.get).turn_cycles;
    if (cycles == 0 || !has_dma() || is_on_tile(processor.core, target)) return 0;
    const int last = std::exchange(last_peers_[index_of(processor)], target.core);
    return last < 0 || last == target.core ? 0 : issue_time(processor, cycles);
  }
  /// With DMA, nothing comes back from a write to another tile, and the core does not wait.
  [[nodiscard]] bool is_posted(int core, mpb::Address line) const {
    return has_dma() && !is_on_tile(core, line);
  }

  /// Returns when the line, or the state of the lock, reaches the reader.
  Picoseconds read_line(int core, mpb::Address line, Picoseconds start);
  WriteTimes write_line(int core, mpb::Address line, Picoseconds start);
  void read_line(Transaction& access, int core, mpb::Address line);
  void write_line(Transaction& access, int core, mpb::Address line, TimeCallback landed);
  /// An atomic is a read in two halves: up to its word, and back from there.
  void send_atomic(Transaction& access, int core, mpb::Address word);
  void return_atomic(Transaction& access, int core, mpb::Address word);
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
  void copy_line(Transaction& access, Processor processor, const MoveInfo& move, std::uint64_t line,
                 TimeCallback landed);

  // For DMA.
  [[nodiscard]] std::size_t dma_queues() const {
    return static_cast<std::size_t>(chip_.dma.ports) + 1;
  }
  void begin_dma(Processor processor, const MoveInfo& move, DmaTransfer& dma);
  /// Sends the next packet. Returns when the DMA queue may send another.
  Picoseconds send_packet(Processor processor, const MoveInfo& move, DmaTransfer& dma,
                          Picoseconds start);
  /// Sends the signal and the acknowledgement, after the last packet, which left at `start`.
  WriteTimes finish_dma(int core, const MoveInfo& move, const DmaTransfer& dma, Picoseconds start);

  /// True if the move's signal travels behind its data, or with it.
  [[nodiscard]] bool signal_follows(const MoveInfo& move) const {
    return move.then.flag && move.then.flag.core == move.to_address.core &&
           !is_off_chip(move.to_address);
  }

  // For DMA in transactions, where each packet has its own request or acknowledgement.
  /// Brings the next packet from its source into the core's tile, and returns the bytes that go on.
  /// If it `gets`, `requested` is told when the DMA queue may send another.
  std::uint32_t fetch_packet(Transaction& access, Processor processor, const MoveInfo& move,
                             DmaTransfer& dma, const TimeCallback& requested);
  /// Writes a packet that has reached its target, and acknowledges it along `back`, if any.
  void store_packet(Transaction& access, mpb::Address target, std::uint32_t bytes,
                    const mpb::Route* back, TimeCallback landed);
  [[nodiscard]] std::size_t dma_queue_of(mpb::Direction link) const {
    // With two ports, east and south share one, as on a one-way torus.
    return mpb::index_of(link) % (dma_queues() - 1);
  }

  [[nodiscard]] std::vector<LinkUsage> link_usage() const { return interconnect_.usage(); }
  [[nodiscard]] std::vector<TileUsage> mpb_usage() const;
  [[nodiscard]] std::vector<TileUsage> controller_usage() const;

 private:
  /// The replies from one peer to one DMA queue.
  struct ReplyStream {
    int peer = -1;
    Picoseconds until = 0;
  };

  [[nodiscard]] static std::size_t index_of(Processor processor) {
    return 2 * static_cast<std::size_t>(processor.core) + (processor.offload ? 1 : 0);
  }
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
  // `Timed` is a `Packet` or a `Transaction`.
  template <class Timed>
  void serve(Timed& packet, mpb::Address address, std::uint32_t bytes) {
    if (address.in_remote_memory()) return memories_.serve(packet, address.core, bytes);
    packet.apply([port = &port_of(address.core), duration = mpb_width_.time_for(bytes),
                  bytes](Packet& timed) { port->serve(timed, duration, bytes); });
  }
  template <class Timed>
  void time_read(Timed& packet, int core, mpb::Address line);
  template <class Timed, class Landed>
  void time_write(Timed& packet, int core, mpb::Address line, Landed landed);
  template <class Timed, class Landed>
  void time_copy(Timed& packet, Processor processor, const MoveInfo& move, std::uint64_t line,
                 Landed landed);
  void add_pollers(int count, int core, mpb::Address line, Picoseconds period);
  /// 0 if the rate is no limit.
  [[nodiscard]] Picoseconds time_at(double bytes_per_cycle, std::uint64_t bytes) const {
    if (bytes_per_cycle == 0) return 0;
    return duration_of(static_cast<double>(bytes) / bytes_per_cycle, mpb_width_.period);
  }
  void pace_replies(Packet& packet, int core, const MoveInfo& move, const DmaTransfer& dma,
                    std::uint32_t bytes);
  /// Adds the time that a packet spends within the tile: private reads, combining and private
  /// writes.
  template <class Timed>
  void pass_private(Timed& packet, Processor processor, const MoveInfo& move, std::uint64_t offset,
                    std::uint32_t bytes);
  [[nodiscard]] Picoseconds combine_time(Processor processor, const MoveInfo& move,
                                         std::uint32_t bytes) const;

  const Floorplan& floorplan_;
  const Description& chip_;
  const Picoseconds& now_;
  bool contention_;
  std::uint32_t line_;
  Width mpb_width_;
  Interconnect interconnect_;
  Network& network_;
  Memories memories_;
  std::vector<MpbPort> ports_;        ///< By router.
  std::vector<Resource> combiners_;   ///< By core, then by its two processors.
  std::vector<int> last_peers_;       ///< Likewise.
  std::vector<Picoseconds> cycles_;   ///< By core.
  std::vector<ReplyStream> replies_;  ///< By core, then by DMA queue. Empty if they have no limit.
};

}  // namespace tilecast::emulator
