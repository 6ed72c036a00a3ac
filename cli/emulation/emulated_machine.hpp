// An emulated chip, as the launcher sees it.
#pragma once

#include <memory>

#include "cli/run/machine.hpp"
#include "emulator/job.hpp"

namespace tilecast::cli {

std::unique_ptr<Machine> make_emulated_machine(emulator::Job job, bool one_process);

}  // namespace tilecast::cli
