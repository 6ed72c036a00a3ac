// Finds where the processor's condition codes are dead, so that an addition may overwrite them.
#pragma once

#include <span>
#include <vector>

#include "emulator/count/assembly.hpp"

namespace tilecast::emulator::count {

/// For each line: an instruction may yet read the condition codes as they are before it.
std::vector<bool> live_condition_codes(std::span<const Line> lines);

}  // namespace tilecast::emulator::count
