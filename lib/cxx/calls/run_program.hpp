// Where start-up code enters a C++ program.
#pragma once

#include "lib/runtime/backend.hpp"
#include "tilecast/run.hpp"

namespace tilecast::lib {

/// Calls a core's function with the world, and returns its status. If that is 0, no handle may be
/// left that would later refer to the runtime.
int call_program(Backend& backend, detail::Program program);

/// The same, and then `finish` if it succeeded.
int run_program(Backend& backend, detail::Program program);

}  // namespace tilecast::lib
