// The observer behind `--profile`.
#pragma once

#include <memory>

#include "emulator/job/observer.hpp"

namespace tilecast::emulator {

/// It leaves the profile in the job's statistics.
std::unique_ptr<Observer> make_profiler(int cores);

}  // namespace tilecast::emulator
