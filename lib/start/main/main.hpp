// Under --one-process, runs an RCCE, OpenSHMEM or MPI program once on each core's fiber, from its
// constructors to its exit handlers. replacements.hpp brings the C library's calls here.
#pragma once

#include <functional>
#include <span>

namespace tilecast::hosted {

using Main = int(int, char**, char**);

/// It returns at once in any other process, and never in such a one.
void run_if_one_process(Main* main, std::span<char* const> arguments);

/// True if the caller is such a core, and has the module at `address` to itself. Null stands for
/// the program.
bool is_cores_own(const void* address);

// Only for such a core.
void add_exit_handler(std::function<void(int status)> handler);
[[noreturn]] void exit_core(int status);

}  // namespace tilecast::hosted
