// An emulated job's statistics, for programs and for people. docs/chips.md describes the format.
#pragma once

#include <string>

#include "emulator/job/job.hpp"

namespace tilecast::launcher {

std::string statistics_json(const emulator::Job& job, const emulator::Statistics& statistics);
/// Two lines, with no prefix and no newline at the end.
std::string statistics_summary(const emulator::Job& job, const emulator::Statistics& statistics);

}  // namespace tilecast::launcher
