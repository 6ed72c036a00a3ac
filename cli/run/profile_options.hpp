// The options that ask for a job's profile, and the writing of it.
#pragma once

#include <string>

#include "cli/command/command.hpp"
#include "launcher/processes/machine.hpp"

namespace tilecast::cli {

class ProfileOptions {
 public:
  /// This object must not move until the command line is parsed.
  void declare(CommandLine& line);

  [[nodiscard]] bool wanted() const { return table_ || !file_.empty(); }
  /// Call it before the job.
  void require_writable() const;
  /// Call it after a job that has succeeded.
  void write(launcher::Machine& machine, const launcher::JobResult& result) const;

 private:
  std::string file_;
  bool table_ = false;
};

}  // namespace tilecast::cli
