// What can be checked of one core's step without looking at any other.
#pragma once

#include <cstddef>

#include "collectives/schedule/schedule.hpp"
#include "collectives/verifier/memory.hpp"

namespace tilecast::collectives::verifier {

/// A schedule, as one rank runs it.
struct RankSchedule {
  const Schedule& schedule;
  const Problem& problem;
  const Shape& shape;
  int rank = 0;

  void compute(std::size_t index, Step& step) const { schedule.step(problem, rank, index, step); }
};

/// Peers, lanes, lengths, and what the protocol allows.
void check_transfers(const RankSchedule& core, const Step& step);

/// That cutting the step's blocks into chunks cannot change what it does.
void check_overlaps(const SymbolicMemory& memory, const Step& step);

/// That the steps which `idle_until` skips are empty.
void check_idleness(const RankSchedule& core, Step& spare);

}  // namespace tilecast::collectives::verifier
