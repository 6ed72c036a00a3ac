// The parts of the file of `tilecast run --profile` that a scaling study uses.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bench/results/results.hpp"

namespace tilecast::bench {

/// Times are in microseconds, and summed over all cores unless they say otherwise.
struct Profile {
  static constexpr int format = 1;

  struct Site {
    std::string call;
    std::string file;  ///< Empty if the place is unknown.
    int line = 0;
    double time_us = 0;
  };

  struct Region {
    std::string name;
    Amounts activities;
    double self_us = 0;  ///< Without the regions inside it.
    double max_us = 0;   ///< Of the core that spent longest in it.
  };

  std::string chip;  ///< Empty for a native run.
  int cores = 0;
  double elapsed_us = 0;  ///< From the start until the last core ends.
  Amounts activities;
  std::vector<Site> sites;
  std::vector<Region> regions;

  /// Throws std::runtime_error, which names the regions that there are, if the job has no such one.
  [[nodiscard]] const Region& region(const std::string& name) const;
};

/// Throws std::invalid_argument, which names `source`, unless the text is such a file.
Profile parse_profile(std::string_view json, const std::string& source);

/// The names of the parts of a breakdown that are no region or site.
inline constexpr const char* outside_regions = "outside regions";
inline constexpr const char* outside_calls = "outside calls";
inline constexpr const char* other_parts = "others";

/// With the activities of `region`, or of the whole job if that is empty.
Breakdown breakdown_of(const Profile& profile, const std::string& region = {});

/// Adds a share of one run to the mean of several.
void add_share(Breakdown& mean, const Breakdown& run, double share);

/// Joins all but the longest parts into one, so that a row stays short.
void keep_longest(Breakdown& breakdown);

double sum_of(const Amounts& amounts);

}  // namespace tilecast::bench
