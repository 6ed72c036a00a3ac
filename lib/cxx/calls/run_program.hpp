// Where start-up code enters a C++ program.
#pragma once

#include "lib/runtime/backend.hpp"
#include "tilecast/run.hpp"

namespace tilecast::lib {

/// Calls a core's function with the world, then `finish` if it succeeded. Returns its status.
int run_program(Backend& backend, detail::Program program);

}  // namespace tilecast::lib
