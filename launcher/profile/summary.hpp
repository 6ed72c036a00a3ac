// A profile as the user sees it: C programs' calls have their lines, each line is one site, and the
// longest come first. docs/profiling.md defines the figures.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "launcher/processes/source_lines.hpp"
#include "mpb/profile/profile.hpp"

namespace tilecast::launcher {

/// A site, a region or the whole job. The times are in picoseconds.
struct ProfileEntry {
  std::string name;
  SourcePlace place;
  std::optional<int> offset;  ///< In `place.file`, which is then a program without lines.
  std::uint64_t count = 0;
  double computing = 0;
  double copying = 0;
  double waiting = 0;
  double interrupted = 0;
  double own = 0;  ///< As in `mpb::profile::Row`.
  double critical = 0;
  double critical_before = 0;
  int cores = 0;
  double longest = 0;
  int longest_core = 0;

  [[nodiscard]] double time() const { return computing + copying + waiting + interrupted; }
  [[nodiscard]] double imbalance() const { return time() > 0 ? longest * cores / time() : 1; }
};

struct ProfileSummary {
  ProfileEntry job;  ///< Its `critical` is the whole path.
  std::vector<ProfileEntry> sites;
  std::vector<ProfileEntry> regions;
  std::vector<std::string> warnings;
};

/// `modules` are those of `JobResult`.
ProfileSummary summarise(const mpb::profile::Profile& all, int cores,
                         const std::set<std::string>& modules);

std::string profile_json(const ProfileSummary& summary, const std::string& chip);
/// For a terminal.
std::string profile_table(const ProfileSummary& summary);

}  // namespace tilecast::launcher
