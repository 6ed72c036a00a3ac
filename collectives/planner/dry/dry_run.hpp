// Times a plan by going through every core's chunks as the executor would, with no data. It sees
// each wait for a link or for credit, and takes far longer than the cost model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "collectives/planner/dry/steps.hpp"
#include "collectives/schedule/schedule.hpp"
#include "mpb/port/costs.hpp"

namespace tilecast::collectives {

/// True if the job is small enough, the chip's costs are known in detail, and the call's buffers
/// stay on their tiles: in a scratchpad, or in the cache of a core that copies.
bool has_dry_runs(const Problem& problem, const BufferBudget& budget);
/// True if besides, the plan runs whole, and on the executor's own protocol with no multicast.
bool can_dry_run(const Problem& problem, const BufferBudget& budget, const Plan& plan);

struct DryOutcome {
  mpb::Picoseconds time = 0;
  bool complete = false;  ///< False if it reached `DryOptions::most_effort`.
  /// A measure of the host's time that is the same on every core: one for each chunk sent or
  /// received, and for each step computed.
  std::size_t effort = 0;
};

struct DryOptions {
  /// It stops at some time above this, which counts as complete.
  mpb::Picoseconds limit = 0;
  std::size_t most_effort = 0;
  /// If the call is only a sample, the bytes of the call that it stands for.
  std::optional<std::size_t> sample_of = {};
  StepWindows windows = {};
};

/// What precedes a call of a dry run.
enum class DryCall : std::uint8_t {
  first,        ///< Nothing.
  after_first,  ///< The same call, which has been run.
  repeated,     ///< The same call, which has not.
  sample,       ///< Earlier parts of a long call.
};

/// Times the plan's second call in a row, in place.
DryOutcome dry_run(const Problem& problem, const BufferBudget& budget, const Plan& plan,
                   const DryOptions& options);

}  // namespace tilecast::collectives
