// The DMA ports, links and memories that a dry run's accesses occupy. It times whole chunks, where
// the emulator times packets.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/memory/uninitialised.hpp"
#include "collectives/planner/occupancy.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives {

/// The most cores of a job that has dry runs. Each member of a team may plan for itself, which
/// takes a time that grows with the square of this.
inline constexpr int most_dry_cores = 320;

class DryHardware {
 public:
  using Picoseconds = mpb::Picoseconds;

  enum class Place : std::uint8_t { cell, slot, memory };

  struct Put {
    int from = 0;
    int to = 0;
    mpb::Direction hint = mpb::Direction::any;
    Place target = Place::cell;
    std::size_t bytes = 0;
  };

  struct Delivery {
    Picoseconds leaves = 0;
    Picoseconds acknowledged = 0;
  };

  explicit DryHardware(const Problem& problem);
  /// Makes everything idle, at time 0.
  void reset();

  // Each access begins at `clock`, and advances it to when the core can go on.

  /// Sets `lands`, and raises it while later puts share a link with this one.
  Delivery put(const Put& put, Picoseconds& clock, Picoseconds& lands);
  /// A move to the core's own private memory.
  void copy(int rank, Place source, std::size_t bytes, bool combines, Picoseconds& clock);
  void access_own_flag(int rank, Picoseconds& clock) const;
  void read_flag(int rank, int owner, Picoseconds& clock);
  /// Counts one more core, or with -1 one fewer, that polls `owner`'s MPB while it waits.
  void add_poller(int count, int rank, int owner);

 private:
  struct Tile {
    std::array<Picoseconds, 4> port_free = {};
    std::array<Occupancy, 2> exits;  ///< By network.
    Occupancy mpb;
    Occupancy memory;
    int last_peer = -1;
    int pollers = 0;
    std::int64_t poll_load = 0;  ///< Their share of the MPB port's time, in parts of `full_load`.
  };

  /// A chunk of several packets, on one link.
  struct Stream {
    Picoseconds ends = 0;
    Picoseconds onward = 0;  ///< From this link to its target, on an idle chip.
    Picoseconds* lands = nullptr;
  };

  struct Link {
    Occupancy busy;
    std::array<Stream, 4> streams;  ///< The latest.
  };

  static constexpr std::int64_t full_load = 1 << 16;

  [[nodiscard]] Picoseconds read_time(int hops) const;
  /// Polls that exceed an MPB port's capacity form a backlog, which each packet waits behind.
  [[nodiscard]] Picoseconds poll_backlog(const Tile& tile) const;
  /// With the polls that the port serves meanwhile.
  [[nodiscard]] Picoseconds mpb_time(const Tile& tile, Picoseconds lines) const;

  [[nodiscard]] Picoseconds lines_of(std::size_t bytes) const;
  /// On a grid with more links than this keeps, far links share an entry.
  Link& link(std::size_t number) { return links_[number % links_.size()]; }

  const Group& group_;
  const mpb::Topology& topology_;
  const mpb::Costs& costs_;
  Picoseconds combine_;
  Picoseconds line_on_link_;  ///< Without a share of its packet's header.
  base::Uninitialised<Tile, most_dry_cores> tiles_;
  base::Uninitialised<Link, std::size_t{4} * most_dry_cores + 3> links_;
};

}  // namespace tilecast::collectives
