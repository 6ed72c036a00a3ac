// The DMA ports, links and memories that a dry run's accesses occupy. It times whole chunks, where
// the emulator times packets.
#pragma once

#include <array>
#include <cstddef>

#include "collectives/planner/dry/hardware.hpp"
#include "collectives/planner/dry/occupancy.hpp"
#include "collectives/planner/dry/ranks.hpp"

namespace tilecast::collectives {

class DmaHardware final : public FlagHardware {
 public:
  struct Put {
    int from = 0;
    int to = 0;
    mpb::Direction hint = mpb::Direction::any;
    ChunkPlace target = ChunkPlace::cell;
    std::size_t bytes = 0;
  };

  struct PutTimes {
    Picoseconds leaves = 0;
    Picoseconds acknowledged = 0;
  };

  /// `problem` must outlive it.
  explicit DmaHardware(const Problem& problem);
  /// Makes everything idle, at time 0.
  void reset();

  /// Sets `lands`. It keeps that reference, to delay the put when a later one shares a link with
  /// it.
  PutTimes put(const Put& put, Picoseconds& clock, Picoseconds& lands);
  /// A move to the core's own private memory.
  void copy(int rank, ChunkPlace source, std::size_t bytes, bool combines, Picoseconds& clock);
  void read_own_flag(int rank, Picoseconds& clock) const;

  Picoseconds write_own_flag(int rank, Picoseconds& clock) override;
  void read_flag(int rank, int owner, Picoseconds& clock) override;
  void add_poller(int count, int rank, int owner) override;
  /// Each poll is issued anew.
  [[nodiscard]] Picoseconds wait_overhead() const override { return 0; }

 private:
  struct Tile {
    std::array<Picoseconds, 4> port_free = {};
    std::array<Occupancy, 2> exits;  ///< By network.
    Occupancy mpb;
    Occupancy memory;
    PollLoad polls;
    int last_peer = -1;
  };

  /// A put of several packets, on one link.
  struct LongPut {
    Picoseconds ends = 0;
    Picoseconds onward = 0;  ///< From this link to its target, on an idle chip.
    Picoseconds* lands = nullptr;
  };

  struct Link {
    Occupancy busy;
    std::array<LongPut, 4> latest_puts;

    void interleave(const LongPut& put, Picoseconds arrived, Picoseconds duration,
                    Picoseconds packet);
  };

  /// Of a remote flag, on an idle chip.
  [[nodiscard]] Picoseconds read_time(int hops) const;
  /// How long so many lines occupy the port of the tile's MPB.
  [[nodiscard]] Picoseconds mpb_time(const Tile& tile, Picoseconds lines) const;

  const Problem& problem_;
  const Group& group_;
  const mpb::Topology& topology_;
  const mpb::Costs& costs_;
  Picoseconds line_on_link_;  ///< Without a share of its packet's header.
  ByRank<Tile> tiles_;
  ByLink<Link> links_;
};

}  // namespace tilecast::collectives
