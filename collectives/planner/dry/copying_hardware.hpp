// The time of a dry run's accesses where a core copies each line itself, and waits for it before it
// begins the next. It times whole chunks, where the emulator times lines.
#pragma once

#include <cstddef>
#include <optional>

#include "collectives/planner/dry/hardware.hpp"
#include "collectives/planner/dry/occupancy.hpp"
#include "collectives/planner/dry/ranks.hpp"

namespace tilecast::collectives {

class CopyingHardware final : public FlagHardware {
 public:
  struct Move {
    std::size_t bytes = 0;
    std::optional<int> from_mpb = {};  ///< Its owner.
    bool from_memory = false;  ///< With neither source, the data came with a flag that was read.
    bool combines = false;
    bool to_memory = false;
    /// A cell or a slot of the core's own, whose flag it then sets.
    std::optional<ChunkPlace> to_mpb = {};
  };

  /// `problem` must outlive it. `memory` is for each line of the call's buffers.
  CopyingHardware(const Problem& problem, mpb::LineCosts memory);
  /// Makes everything idle, at time 0.
  void reset();

  /// Returns when other cores can see the flag, if it sets one.
  Picoseconds move(int rank, const Move& move, Picoseconds& clock);

  Picoseconds write_own_flag(int rank, Picoseconds& clock) override;
  void read_flag(int rank, int owner, Picoseconds& clock) override;
  void add_poller(int count, int rank, int owner) override;
  /// A loop of loads has its overhead once.
  [[nodiscard]] Picoseconds wait_overhead() const override { return costs_.issue; }

 private:
  /// The port of a tile's MPBs. A single line slips between the lines of a longer copy.
  struct MpbPort {
    Occupancy single_lines;
    Occupancy all_lines;
    PollLoad polls;
  };

  MpbPort& port_of(int owner) { return ports_[topology_.router(group_.tile(owner))]; }
  /// On an idle chip. `cost` is `LineCosts::read` or `write`.
  [[nodiscard]] Picoseconds line_time(Picoseconds cost, const mpb::RoundTrip& trip) const;
  /// Returns when the core has read or written so many lines of `owner`'s MPB from `start` on, if
  /// it spends `between` on other work for each.
  Picoseconds access(int rank, int owner, Picoseconds cost, Picoseconds lines, Picoseconds start,
                     Picoseconds between = 0);

  const Problem& problem_;
  const Group& group_;
  const mpb::Topology& topology_;
  const mpb::Costs& costs_;
  mpb::LineCosts memory_;
  ByNumber<MpbPort, most_dry_cores> ports_;  ///< By router.
  ByLink<Occupancy> links_;
};

}  // namespace tilecast::collectives
