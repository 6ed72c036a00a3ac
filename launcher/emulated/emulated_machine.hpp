// An emulated chip, as the launcher sees it.
#pragma once

#include <memory>

#include "emulator/job/job.hpp"
#include "launcher/processes/machine.hpp"

namespace tilecast::launcher {

std::unique_ptr<Machine> make_emulated_machine(emulator::Job job, bool one_process);

}  // namespace tilecast::launcher
