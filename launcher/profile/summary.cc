#include "launcher/profile/summary.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <tuple>

#include "lib/start/launch/launch_info.hpp"

namespace tilecast::launcher {
namespace {

namespace profile = mpb::profile;

/// The entries of all rows, with only their names and places.
std::vector<ProfileEntry> name_rows(std::span<const profile::Row> rows,
                                    const std::set<std::string>& modules) {
  std::vector<ProfileEntry> entries(rows.size());
  std::map<std::string, std::vector<std::size_t>> by_module;
  for (std::size_t id = 0; id < rows.size(); ++id) {
    const profile::Name& name = rows[id].name;
    entries[id].name = id < profile::reserved_ids ? "(others)" : name.text.data();
    entries[id].place = {name.file.data(), name.line};
    const std::string& file = entries[id].place.file;
    if (file.ends_with(hosted::offset_suffix)) by_module[file].push_back(id);
  }
  for (const auto& [module, ids] : by_module) {
    std::vector<int> offsets;
    for (const std::size_t id : ids) offsets.push_back(rows[id].name.line);
    const std::vector<SourcePlace> places = find_places(module, offsets, modules);
    for (std::size_t index = 0; index < ids.size(); ++index) {
      ProfileEntry& entry = entries[ids[index]];
      entry.place = places[index];
      if (!entry.place.file.empty()) continue;
      entry.place.file = module.substr(0, module.size() - hosted::offset_suffix.size());
      entry.offset = offsets[index];
    }
  }
  return entries;
}

/// Gives `entry` the figures of those rows together.
ProfileEntry with_figures(ProfileEntry entry, const profile::Profile& all,
                          std::span<const std::size_t> ids) {
  for (const std::size_t id : ids) {
    const profile::Row& row = all.rows[id];
    entry.count += row.count;
    entry.computing += row.computing;
    entry.copying += row.copying;
    entry.waiting += row.waiting;
    entry.interrupted += row.interrupted;
    entry.own += row.own;
    entry.critical += static_cast<double>(row.critical.inside);
    entry.critical_before += static_cast<double>(row.critical.before);
  }
  const std::size_t cores = all.core_times.size() / all.rows.size();
  for (std::size_t core = 0; core < cores; ++core) {
    std::optional<double> time;
    for (const std::size_t id : ids) {
      const mpb::Picoseconds part = all.core_times[id * cores + core];
      if (part == profile::Profile::never_entered) continue;
      time = time.value_or(0) + static_cast<double>(part);
    }
    if (!time || (entry.cores++ > 0 && *time <= entry.longest)) continue;
    entry.longest = *time;
    entry.longest_core = static_cast<int>(core);
  }
  return entry;
}

std::vector<std::string> warnings_of(std::span<const profile::Row> rows, int missing_cores) {
  std::vector<std::string> warnings;
  if (missing_cores > 0) {
    warnings.push_back("the profile leaves out " + std::to_string(missing_cores) +
                       " of the cores, which never joined the job or ended with _exit");
  }
  if (rows.empty()) return warnings;
  for (const auto& [id, limit, what] :
       {std::tuple(profile::other_sites, profile::max_sites, " call sites"),
        {profile::other_regions, profile::max_regions, " regions"}}) {
    if (rows[id].count == 0) continue;
    warnings.push_back("the profile names only the first " + std::to_string(limit) + what +
                       ", and sums the rest as (others)");
  }
  if (const std::uint64_t count = rows[profile::stray_ends].count; count > 0) {
    warnings.push_back("no region was open in " + std::to_string(count) +
                       " of the calls of tilecast_region_end");
  }
  return warnings;
}

}  // namespace

ProfileSummary summarise(const profile::Profile& all, int cores,
                         const std::set<std::string>& modules) {
  ProfileSummary summary;
  const std::vector<ProfileEntry> named = name_rows(all.rows, modules);
  using Key = std::tuple<bool, std::string, int, std::optional<int>, std::string>;
  std::map<Key, std::vector<std::size_t>> groups;
  for (std::size_t id = 0; id < named.size(); ++id) {
    if (id == profile::whole_job) {
      summary.job = with_figures({}, all, {&id, 1});
    } else if (id != profile::stray_ends && all.rows[id].count > 0) {
      const ProfileEntry& entry = named[id];
      const bool is_region = all.rows[id].name.is_region || id == profile::other_regions;
      groups[{is_region, entry.place.file, entry.place.line, entry.offset, entry.name}].push_back(
          id);
    }
  }
  for (const auto& [key, ids] : groups) {
    (std::get<bool>(key) ? summary.regions : summary.sites)
        .push_back(with_figures(named[ids.front()], all, ids));
  }
  std::ranges::stable_sort(summary.sites, std::greater(), &ProfileEntry::time);
  std::ranges::stable_sort(summary.regions, std::greater(), &ProfileEntry::time);
  summary.warnings = warnings_of(all.rows, cores - summary.job.cores);
  return summary;
}

}  // namespace tilecast::launcher
