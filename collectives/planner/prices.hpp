// What the engine's accesses for one chunk of each transfer of a step cost on a chip.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "collectives/planner/profile.hpp"
#include "collectives/schedule.hpp"
#include "mpb/costs.hpp"

namespace tilecast::collectives {

/// The part of each profiled block that one chunk carries.
struct Scale {
  std::size_t numerator = 1;
  std::size_t denominator = 1;
};

struct Effort {
  mpb::Picoseconds core = 0;     ///< How long the core is busy.
  mpb::Picoseconds network = 0;  ///< ... and the busiest of its links and ports.
  /// Until the first, and the last, of its chunks can be taken.
  mpb::Picoseconds one_sent = 0;
  mpb::Picoseconds all_sent = 0;
  /// From then until the core has taken one, and all, of those that it awaits.
  mpb::Picoseconds one_taken = 0;
  mpb::Picoseconds all_taken = 0;
  /// To learn that its readers have finished with their slots.
  mpb::Picoseconds reclaiming = 0;

  [[nodiscard]] mpb::Picoseconds busy() const { return std::max(core, network); }
};

class Prices {
 public:
  Prices(const Problem& problem, const Room& room, Protocol protocol, int depth);

  /// With `fused`, a block that is forwarded leaves in the move that brings it.
  [[nodiscard]] Effort effort(const Activity& activity, Scale scale, bool fused) const;

 private:
  /// One of several like transfers.
  struct Chunk {
    std::int64_t lines = 0;
    bool in_cell = false;
    mpb::Picoseconds way = 0;  ///< One way.
  };

  [[nodiscard]] Chunk chunk_of(const Traffic& traffic, Scale scale) const;
  [[nodiscard]] mpb::Picoseconds flag_read(mpb::Picoseconds way) const;
  [[nodiscard]] mpb::Picoseconds own_flag_write() const;
  void add_sends(const Activity& activity, Scale scale, bool fused, Effort& effort) const;
  void add_takes(const Activity& activity, Scale scale, Effort& effort) const;

  const mpb::Chip& chip_;
  const mpb::Costs& costs_;
  const Room& room_;
  Protocol protocol_;
  int depth_;
  mpb::LineCosts private_;
  mpb::Picoseconds combine_;
};

}  // namespace tilecast::collectives
