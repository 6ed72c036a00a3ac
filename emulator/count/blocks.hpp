// Decides what each basic block counts as, and where in it the addition goes.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "emulator/count/assembly.hpp"

namespace tilecast::emulator::count {

/// True for a function of tilecast's headers. The chip's overheads stand for those.
bool is_tilecast(std::string_view function);

/// For each line, the instructions to be counted in front of it. `live` says where the condition
/// codes are, which makes an addition slower.
std::vector<int> block_counts(std::span<const Line> lines, const std::vector<bool>& live);

}  // namespace tilecast::emulator::count
