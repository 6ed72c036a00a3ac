// Open MPI's mpirun takes a launcher for one rank, and may bind it to one physical core. Every core
// of the chip then inherits that.
#pragma once

#include <string>

namespace tilecast::launcher {

/// What to tell the user if that has happened and mpirun has more CPUs to give; otherwise empty.
/// Only the first job on each host gets it.
std::string mpirun_binding_warning();

}  // namespace tilecast::launcher
