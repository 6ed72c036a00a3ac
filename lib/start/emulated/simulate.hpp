// The library on the emulator's port, with every setting, for benchmarks and tests.
#pragma once

#include <cfenv>
#include <functional>

#include "emulator/hosts/fibers.hpp"
#include "lib/runtime/backend.hpp"
#include "tilecast/run.hpp"

namespace tilecast::emulated {

/// Returns the core's exit status. `Team world(backend.world())` is the public interface.
using CoreProgram = std::function<int(lib::Backend& backend, emulator::Port& port)>;

/// Each core starts with the floating-point environment that the caller has now.
CoreProgram core_program(detail::Program program);

/// While it lasts, the program's traps and rounding mode do not reach the emulator's arithmetic.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

/// Runs the job on fibers. Throws an `emulator::Failure` if it fails.
emulator::Statistics simulate(const emulator::Job& job, const CoreProgram& program,
                              const lib::Settings& settings = {}, emulator::StatusView view = {});

}  // namespace tilecast::emulated
