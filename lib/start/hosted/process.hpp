// What the ways to start a program need of its process.
#pragma once

#include "lib/start/emulated/join.hpp"
#include "tilecast/run.hpp"

namespace tilecast::hosted {

/// As `tilecast::run`.
int run(detail::Program program);

/// As `emulated::run_all`, in a process that was launched with --one-process.
void run_all(const emulated::CoreProgram& program, const emulated::MakeSwitch& make_switch);

/// A core on a fiber that has variables of its own sets this one, and `attach` then gives that
/// core.
struct FiberCore {
  lib::Backend* backend = nullptr;
  emulator::Port* port = nullptr;
};
extern FiberCore fiber_core;

}  // namespace tilecast::hosted
