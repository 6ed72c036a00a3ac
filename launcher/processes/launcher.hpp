// Runs a program as the cores of a job, and leaves no process behind however the job ends.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "launcher/processes/machine.hpp"

namespace tilecast::launcher {

struct Job {
  /// The program, sought in PATH and then here, and its arguments.
  std::vector<std::string> command;
  /// The parts of `lib::Settings::algorithms`, validated.
  std::vector<std::string> algorithms = {};
  std::vector<std::string> plugins = {};  ///< Absolute paths.
  std::optional<std::chrono::duration<double>> timeout = {};
  bool tag_output = false;
  /// If set, it gets what the cores write to stdout, in whole lines, and stdout does not.
  std::function<void(std::string_view)> capture = {};
};

/// Returns when every process of the job is gone and its output is written. The caller prints the
/// message, if there is one. Core 0 reads stdin. Throws if the job cannot start; if INT, TERM or
/// HUP arrives, it ends the job and then this process. The caller must have no other thread, and
/// loses the status of any other child that ends.
[[nodiscard]] JobResult launch(const Job& job, Machine& machine);

}  // namespace tilecast::launcher
