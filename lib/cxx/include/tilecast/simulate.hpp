// Runs a function as the cores of an emulated chip, on fibers of the calling thread.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "tilecast/run.hpp"

namespace tilecast {

/// Each is an option of `tilecast run`.
struct SimulateOptions {
  std::vector<std::string> set = {};         ///< Each KEY=VALUE.
  std::vector<std::string> algorithms = {};  ///< Each OP=SPEC.
  std::optional<std::uint64_t> seed = {};    ///< Perturbs the timing.
  bool check = false;
  bool offload = false;  ///< --progress engine
};

/// Until the last core ended.
struct Timing {
  Duration time = {};
  std::uint64_t cycles = 0;  ///< Of a core.
};

/// A core misused the library, threw, or returned a status other than 0; or the cores deadlocked;
/// or `check` found a fault. The cores' stacks are abandoned, not unwound.
class SimulationError : public std::runtime_error {
 public:
  SimulationError(const std::string& message, int status)
      : std::runtime_error(message), status_(status) {}

  /// What `tilecast run` would exit with.
  [[nodiscard]] int status() const { return status_; }

 private:
  int status_;
};

namespace detail {
Timing simulate(const std::string& chip, int cores, Program program,
                const SimulateOptions& options);
}

/// Calls `function(world)` on each core. `chip` is a built-in chip's name or a file's; 0 `cores`
/// are all that it has. The cores share the function, and all else in the process, and one runs at
/// a time. Throws `std::invalid_argument` for a wrong chip or option, and `SimulationError`.
template <class Function>
Timing simulate(const std::string& chip, int cores, Function function,
                const SimulateOptions& options = {}) {
  return detail::simulate(chip, cores, detail::program_of(function), options);
}

}  // namespace tilecast
