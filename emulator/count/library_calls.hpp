// What a call of the C library is counted as. Its own code is not instrumented, and differs from
// one host to another.
#pragma once

#include "emulator/count/assembly.hpp"

namespace tilecast::emulator::count {

struct CallCost {
  int instructions = 0;
  /// How often it reads or writes the number of bytes in its third argument.
  int passes = 0;
};

/// Nothing, unless the line calls or jumps to a known function that its own file does not define.
CallCost library_cost(const Line& line);

}  // namespace tilecast::emulator::count
