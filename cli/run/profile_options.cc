#include "cli/run/profile_options.hpp"

#include <iostream>

#include "base/files/files.hpp"
#include "launcher/profile/summary.hpp"

namespace tilecast::cli {

void ProfileOptions::declare(CommandLine& line) {
  line.option("--profile", "FILE", "Write the time of each call site and region there, as JSON.",
              text(file_));
  line.flag("--profile-table", "Print the longest call sites and regions when the job ends.",
            table_);
}

void ProfileOptions::require_writable() const {
  if (!file_.empty()) base::require_writable(file_);
}

void ProfileOptions::write(launcher::Machine& machine, const launcher::JobResult& result) const {
  if (!wanted()) return;
  const launcher::ProfileSummary summary =
      launcher::summarise(machine.profile(), machine.cores(), result.modules);
  for (const std::string& warning : summary.warnings) {
    std::cerr << "tilecast: warning: " + warning + '\n';
  }
  if (table_) std::cerr << profile_table(summary);
  if (!file_.empty()) base::replace_file(file_, profile_json(summary, machine.name()));
}

}  // namespace tilecast::cli
