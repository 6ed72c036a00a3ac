// How a dry run's chunks travel on a chip with DMA: the sender puts each into its receiver's MPB,
// or in a zero-copy call into its buffer.
#pragma once

#include <cstddef>

#include "collectives/planner/dry/dma_hardware.hpp"
#include "collectives/planner/dry/dry_run.hpp"
#include "collectives/planner/dry/team.hpp"
#include "collectives/schedule/pacing.hpp"

namespace tilecast::collectives {

/// dry_run.cc says what its functions do.
class DryPushes {
 public:
  DryPushes(const Problem& problem, const BufferBudget& budget, const Schedule& schedule,
            const DryOptions& options);

  DryTeam& team() { return team_; }
  [[nodiscard]] bool needs_call_before();
  void begin_call(DryCall call);

  bool may_send_early(int rank);
  Attempt send(int rank, bool waits);
  void read_chunk_flag(int rank, int /*sender*/) {
    hardware_.read_own_flag(rank, team_.turns.clock(rank));
  }
  bool receive(int rank);
  [[nodiscard]] mpb::Picoseconds puts_complete(int rank) const {
    return cores_[rank].puts == 0 ? 0 : cores_[rank].acknowledged;
  }

 private:
  struct Core {
    mpb::Picoseconds acknowledged = 0;  ///< When all its puts so far are complete.
    mpb::Picoseconds last_put_leaves = 0;
    Tick failed_in = -1;   ///< The last tick in which an early send found no credit.
    std::size_t puts = 0;  ///< Those that read its buffers.
    int free_address_reads = most_address_reads_ahead;
  };

  struct PutInFlight {
    BufferSpan source;
    mpb::Picoseconds acknowledged = 0;
  };

  [[nodiscard]] bool is_put(const Endpoint& endpoint) const {
    return zero_copy_ && endpoint.path == Path::put;
  }
  [[nodiscard]] Tick lead(const Endpoint& endpoint) const {
    return is_put(endpoint) ? team_.shape.put_lead : slot_lead;
  }
  [[nodiscard]] ChunkPlace place_of(const Endpoint& endpoint, std::size_t bytes) const;
  void read_address(int rank, int owner);
  Attempt claim(int rank, const Endpoint& to, ChunkPlace place, bool waits);
  void await_reads_of(int rank, BufferSpan target);
  void follow_dma_port(int rank);

  DmaHardware hardware_;
  DryTeam team_;
  bool paced_;
  bool zero_copy_;
  Tick floor_ = 0;  ///< Every core knows that all have this credit.
  ByRank<Core> cores_;
  RowsByRank<PutInFlight, 2560> in_flight_;
};

}  // namespace tilecast::collectives
