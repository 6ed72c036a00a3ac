// Decides whether two accesses race, and words the finding.
#pragma once

#include <optional>
#include <string>

#include "emulator/check/history.hpp"

namespace tilecast::emulator::check {

/// The bytes on which they race, if any. One of them is a write, and `clock` is the later one's.
std::optional<Range> race_between(const Access& earlier, const Access& later,
                                  const VectorClock& clock);

std::string describe_race(const Access& earlier, const Access& later, const Range& both);

/// For a `put` that `lacks_completion`.
std::string describe_missing_completion(const Access& put, const Access& later, const Range& both);

// Further lines of a finding, each with a newline before it.
std::string line_for(const Access& access);
/// `site` has allocated `block`, which overlaps `range`.
std::string describe_origin(const Range& range, const Range& block, const CallSite& site);

}  // namespace tilecast::emulator::check
