// Runs all ranks, each at its own pace, through slots of which there is one for each lane. A send
// waits until its slot is empty, and a receive until its slot holds the right step's block.
#pragma once

#include <span>
#include <vector>

#include "collectives/verifier/expressions.hpp"
#include "collectives/verifier/rules.hpp"

namespace tilecast::collectives::verifier {

struct Mode {
  bool in_place = false;
  bool pushes = false;
};

/// Returns each rank's memory at the end.
std::vector<SymbolicMemory> execute(std::span<const RankSchedule> ranks, Mode mode,
                                    Expressions& expressions);

}  // namespace tilecast::collectives::verifier
