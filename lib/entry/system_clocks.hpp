// On an emulated chip, the C library's clocks tell emulated time to the program's first thread.
#pragma once

#include "lib/runtime/backend.hpp"

namespace tilecast::entry {

/// Until this call, they stand at the job's start.
void run_system_clocks(lib::Backend& backend);

}  // namespace tilecast::entry
