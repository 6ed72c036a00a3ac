// Formats the calls and ranges in a finding.
#include "emulator/check/report.hpp"

#include "emulator/job/job.hpp"

namespace tilecast::emulator::check {

std::string CallSite::who() const { return "core " + std::to_string(core); }

std::string CallSite::call() const {
  if (where.file == nullptr) return name;
  return std::string(name) + " (" + where.file + ':' + std::to_string(where.line) + ')';
}

std::string Range::text() const {
  const std::string owner = " of core " + std::to_string(core) +
                            (space == mpb::Space::mpb ? "'s MPB" : "'s remote memory");
  if (bytes() == 1) return "byte " + std::to_string(begin) + owner;
  return "bytes " + std::to_string(begin) + " to " + std::to_string(end - 1) + owner;
}

void report(const std::string& finding) { throw Failure(finding, Failure::finding); }

}  // namespace tilecast::emulator::check
