// The options that choose an emulated chip, and those that say how a job runs on it.
#pragma once

#include <string>
#include <vector>

#include "cli/command/command.hpp"
#include "collectives/registry/registry.hpp"
#include "emulator/job/job.hpp"

namespace tilecast::cli {

class EmulationOptions {
 public:
  /// This object must not move until the command line is parsed.
  void declare(CommandLine& line);
  void ask_for_profile() { conditions_.profile = true; }

  /// False for a native job. Throws if a native job was given options that need a chip.
  [[nodiscard]] bool emulated() const;
  /// Empty for a native job.
  [[nodiscard]] std::string chip_name() const {
    return chip_.empty() && conditions_.check ? "scc" : chip_;
  }
  [[nodiscard]] const std::vector<std::string>& settings() const { return settings_; }
  [[nodiscard]] bool one_process() const { return one_process_; }
  /// If `cores` is 0, the job has all cores of the chip.
  [[nodiscard]] emulator::Job job(int cores, bool offload) const;
  /// What `--tuning` adds to the job's algorithms.
  [[nodiscard]] std::vector<std::string> tuned_algorithms(
      const emulator::Job& job, const collectives::Registry& registry) const;

 private:
  [[nodiscard]] emulator::Description chip() const;

  std::string chip_;  ///< Empty for this host.
  std::vector<std::string> settings_;
  std::vector<emulator::Tile> tiles_;
  emulator::Conditions conditions_;
  std::string trace_;
  std::string tuning_;
  bool one_process_ = false;
  bool no_contention_ = false;
};

}  // namespace tilecast::cli
