// Makes a compiler's assembly count the instructions that it executes. It comes after the compiler
// so that the code that is counted is the code of an ordinary build, with all its optimisations.
#pragma once

#include <string>
#include <string_view>

namespace tilecast::emulator::count {

/// Each basic block gets an addition of its length to a counter of base/host/counters.hpp. Assembly
/// that no compiler wrote is returned as it is.
std::string instrument(std::string_view assembly);

}  // namespace tilecast::emulator::count
