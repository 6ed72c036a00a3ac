// The observer behind `--trace`. docs/tracing.md describes what it writes.
#pragma once

#include <memory>

#include "emulator/job/observer.hpp"

namespace tilecast::emulator::trace {

/// Creates the file `job.trace`, or throws a `Failure`.
std::unique_ptr<Observer> make_tracer(const Job& job);

}  // namespace tilecast::emulator::trace
