#include "bench/results/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

#include "bench/results/wording.hpp"

namespace tilecast::bench {
namespace {

constexpr std::size_t most_parts = 32;

std::string file_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

/// A file goes without its folders, unless another has the same name.
Amounts times_by_site(const std::vector<Profile::Site>& sites) {
  std::map<std::string, std::set<std::string>> paths;
  for (const Profile::Site& site : sites) paths[file_name(site.file)].insert(site.file);
  Amounts times;
  for (const Profile::Site& site : sites) {
    const std::string name = file_name(site.file);
    const std::string& file = paths[name].size() > 1 ? site.file : name;
    const std::string place = site.line > 0 ? fmt::format("{}:{}", file, site.line) : file;
    times[place.empty() ? site.call : site.call + " at " + place] += site.time_us;
  }
  return times;
}

void add_rest(Amounts& parts, const char* name, double whole) {
  constexpr double rounding = 1e-9;
  const double rest = whole - sum_of(parts);
  if (rest > whole * rounding) parts[name] += rest;
}

void keep_longest(Amounts& parts) {
  std::vector<std::pair<std::string, double>> order(parts.begin(), parts.end());
  std::stable_sort(order.begin(), order.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  parts.clear();
  for (std::size_t index = 0; index < order.size(); ++index) {
    parts[index < most_parts ? order[index].first : other_parts] += order[index].second;
  }
}

}  // namespace

const Profile::Region& Profile::region(const std::string& name) const {
  std::vector<std::string> names;
  for (const Region& one : regions) {
    if (one.name == name) return one;
    if (names.size() < most_parts) names.push_back("'" + one.name + "'");
  }
  throw std::runtime_error(fmt::format("the program entered no region '{}'; it has {}", name,
                                       names.empty() ? "none" : join(names, ", ")));
}

Breakdown breakdown_of(const Profile& profile, const std::string& region) {
  const double whole = sum_of(profile.activities);
  if (whole == 0) return {};
  Breakdown breakdown{region.empty() ? profile.activities : profile.region(region).activities,
                      {},
                      times_by_site(profile.sites)};
  add_rest(breakdown.sites, outside_calls, whole);
  for (const Profile::Region& one : profile.regions) breakdown.regions[one.name] += one.self_us;
  if (!profile.regions.empty()) add_rest(breakdown.regions, outside_regions, whole);
  return breakdown;
}

void add_share(Breakdown& mean, const Breakdown& run, double share) {
  for (const auto parts : {&Breakdown::activities, &Breakdown::regions, &Breakdown::sites}) {
    for (const auto& [name, time] : run.*parts) (mean.*parts)[name] += time * share;
  }
}

void keep_longest(Breakdown& breakdown) {
  keep_longest(breakdown.regions);
  keep_longest(breakdown.sites);
}

double sum_of(const Amounts& amounts) {
  double sum = 0;
  for (const auto& [name, amount] : amounts) sum += amount;
  return sum;
}

}  // namespace tilecast::bench
