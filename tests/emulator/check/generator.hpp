// Generates legal programs from a seed, and runs them under the checker. They mix teams,
// collectives, messages, streams, allocations, puts, gets, flags and locks, and check their data.
#pragma once

#include <cstdint>
#include <string>

namespace tilecast::tests {

/// The seed also chooses the chip, the cores, the MPB, the delays and the use of offload engines.
/// Consecutive seeds take the chips in turn. Returns those choices and the report if there is a
/// finding, a failure or wrong data; otherwise nothing.
std::string check_generated_program(std::uint64_t seed);

}  // namespace tilecast::tests
