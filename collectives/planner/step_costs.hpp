// What the executor's accesses in one tick cost on a chip. A tick moves one chunk of each transfer
// of a step.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "collectives/planner/activity.hpp"
#include "collectives/schedule/schedule.hpp"
#include "mpb/port/costs.hpp"

namespace tilecast::collectives {

/// True if such a cache holds the buffers of the call, had it so many bytes.
bool fits_cache(const Problem& problem, std::size_t bytes, std::uint64_t cache_bytes);
/// For each line of those buffers. The planner cannot know what is cached, and assumes that
/// whatever fits is.
mpb::LineCosts private_costs(const Problem& problem, std::size_t bytes);

/// The part of each profiled block that one chunk carries.
struct Scale {
  std::size_t numerator = 1;
  std::size_t denominator = 1;
  /// That is a mean. This is the first chunk's length, if it must decide whether a slot is needed.
  std::size_t first_chunk = 0;
};

struct StepCost {
  mpb::Picoseconds core = 0;     ///< How long the core is busy.
  mpb::Picoseconds network = 0;  ///< How long its busiest link, port or memory is busy.
  /// Until the first, and the last, of its chunks can be received.
  mpb::Picoseconds one_sent = 0;
  mpb::Picoseconds all_sent = 0;
  mpb::Picoseconds all_read = 0;  ///< Until its readers can have them all, if they pull.
  /// From then until the core has received one, and all, of those that it awaits.
  mpb::Picoseconds one_received = 0;
  mpb::Picoseconds all_received = 0;
  /// How long it must wait to receive, because its own puts are still reading the target.
  mpb::Picoseconds blocked = 0;
  /// The time to poll all its readers for credit.
  mpb::Picoseconds credit_poll = 0;

  [[nodiscard]] mpb::Picoseconds busy() const { return std::max(core, network); }
};

class StepCostModel {
 public:
  /// The schedule works on `pass_bytes` of the problem's bytes at a time, and a core sends up to
  /// `tick_bytes` at once.
  StepCostModel(const Problem& problem, std::size_t pass_bytes, std::size_t tick_bytes,
                const BufferBudget& budget, Protocol protocol);

  /// True if the data of one tick, or of one pass, does not fit the cache.
  [[nodiscard]] bool tick_spills() const { return mpb_.read != costs_.mpb.read; }
  [[nodiscard]] bool pass_spills() const {
    return costs_.cache_bytes != 0 && private_.read == costs_.memory.read;
  }

  /// With `fused`, one move both receives a block and forwards it.
  [[nodiscard]] StepCost cost(const StepActivity& activity, Scale scale, bool fused) const;
  /// The time that all of a team's transfers take on the links between caches.
  [[nodiscard]] mpb::Picoseconds between_caches(const StepActivity& team, Scale scale) const;

 private:
  /// The chunks of several transfers, taken to be of one size.
  struct ChunkGroup {
    std::int64_t count = 0;
    std::int64_t lines = 0;  ///< Of each. A signal has none.
    bool in_cell = false;
    mpb::Picoseconds transit = 0;  ///< The mean time on the links, in one direction.

    [[nodiscard]] std::int64_t all_lines() const { return count * lines; }
    /// Of each, with its flag.
    [[nodiscard]] std::int64_t sent_lines() const { return in_cell ? 1 : lines + 1; }
  };

  [[nodiscard]] ChunkGroup chunks_of(const Traffic& traffic, Scale scale) const;
  [[nodiscard]] mpb::Picoseconds remote_read(mpb::Picoseconds round_trip) const;
  [[nodiscard]] mpb::Picoseconds busiest_link(const StepActivity& activity, const ChunkGroup& sends,
                                              const ChunkGroup& receives) const;
  [[nodiscard]] mpb::Picoseconds delay_of(mpb::Picoseconds moving, std::int64_t lines,
                                          mpb::Picoseconds service) const;
  [[nodiscard]] StepCost copying(const StepActivity& activity, Scale scale, bool fused) const;
  [[nodiscard]] StepCost with_dma(const StepActivity& activity, Scale scale) const;

  const mpb::Chip& chip_;
  const mpb::Costs& costs_;
  const BufferBudget& budget_;
  Protocol protocol_;
  mpb::Picoseconds local_issue_;
  mpb::Picoseconds near_;  ///< The least latency of a transfer, beside the cost of its lines.
  mpb::LineCosts mpb_;
  mpb::LineCosts private_;      ///< For data that the call has touched before.
  mpb::LineCosts first_touch_;  ///< The extra cost of data that it has not.
  mpb::Picoseconds combine_;
};

}  // namespace tilecast::collectives
