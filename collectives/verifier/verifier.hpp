// Runs a schedule on all ranks with symbols in place of data, in place and not, and checks that
//
// - every step keeps the rules of step.hpp, and the schedule's `Shape` and `Protocol`;
// - every send meets its receive, and nothing deadlocks with one slot for each lane, whether the
//   chip pulls or pushes;
// - each input reaches each output exactly once and in the promised order, with the same
//   expression on every core of an allreduce; and nothing else of the caller's is written;
// - nobody leaves a barrier before having heard, through any chain of signals, from everybody.
#pragma once

#include <span>
#include <string>

#include "collectives/schedule/schedule.hpp"

namespace tilecast::collectives::verifier {

/// The first fault, with its rank and step. Empty if there is none.
std::string verify(const Schedule& schedule, const Problem& problem);

/// For alltoallv, whose ranks each see a problem of their own.
std::string verify(const Schedule& schedule, std::span<const Problem> by_rank);

}  // namespace tilecast::collectives::verifier
