// The options that choose an emulated chip, and those that say how a job runs on it.
#pragma once

#include <string>
#include <vector>

#include "cli/command/command.hpp"
#include "emulator/job/job.hpp"

namespace tilecast::cli {

class EmulationOptions {
 public:
  /// They must stay where they are until the line is parsed.
  void declare(CommandLine& line);

  /// False for a native job. Throws if that has options which need a chip.
  [[nodiscard]] bool emulated() const;
  [[nodiscard]] const std::vector<std::string>& settings() const { return settings_; }
  [[nodiscard]] bool one_process() const { return one_process_; }
  /// With 0 `cores`, all of the chip's.
  [[nodiscard]] emulator::Job job(int cores, bool offload) const;

 private:
  std::string chip_;  ///< Empty for this host.
  std::vector<std::string> settings_;
  std::vector<emulator::Tile> tiles_;
  emulator::Conditions conditions_;
  std::string trace_;
  bool one_process_ = false;
  bool no_contention_ = false;
};

}  // namespace tilecast::cli
