// How a dry run's chunks travel where cores copy: the sender writes each into its own MPB, and one
// or more readers fetch it from there.
#pragma once

#include "collectives/planner/dry/copying_hardware.hpp"
#include "collectives/planner/dry/dry_run.hpp"
#include "collectives/planner/dry/team.hpp"

namespace tilecast::collectives {

/// dry_run.cc says what its functions do.
class DryPulls {
 public:
  DryPulls(const Problem& problem, const BufferBudget& budget, const Schedule& schedule,
           const DryOptions& options);

  DryTeam& team() { return team_; }
  [[nodiscard]] bool needs_call_before();
  void begin_call(DryCall call);

  bool may_send_early(int rank) { return team_.chunks.send_is_ready(rank); }
  Attempt send(int rank, bool waits);
  void read_chunk_flag(int rank, int sender);
  bool receive(int rank);
  [[nodiscard]] static mpb::Picoseconds puts_complete(int /*rank*/) { return 0; }

 private:
  struct Core {
    /// Its first send whose reader is not known to be done. It stands for `rma::PendingReads`.
    DryCursor unread;
    Tick unread_call = 0;   ///< The first tick of the call that this send belongs to.
    bool has_cell = false;  ///< The last line that it read is the cell of its next receive.
  };

  Attempt claim(int rank, bool waits);
  void send_with(int rank, CopyingHardware::Move move);

  CopyingHardware hardware_;
  DryTeam team_;
  ByRank<Core> cores_;
};

}  // namespace tilecast::collectives
