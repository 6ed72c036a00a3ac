// The library on the emulator's port, with every setting, for benchmarks and tests.
#pragma once

#include <functional>

#include "emulator/hosts/fibers.hpp"
#include "lib/runtime/backend.hpp"
#include "tilecast/run.hpp"

namespace tilecast::emulated {

/// Returns the core's exit status. `Team world(backend.world())` is the public interface.
using CoreProgram = std::function<int(lib::Backend& backend, emulator::Port& port)>;

CoreProgram core_program(detail::Program program);

/// Runs the job on fibers. Throws an `emulator::Failure` if it fails.
emulator::Statistics simulate(const emulator::Job& job, const CoreProgram& program,
                              const lib::Settings& settings = {}, emulator::StatusView view = {});

}  // namespace tilecast::emulated
