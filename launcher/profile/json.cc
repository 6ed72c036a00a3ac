// Writes the file of --profile.
#include <nlohmann/json.hpp>
#include <utility>

#include "launcher/profile/summary.hpp"

namespace tilecast::launcher {
namespace {

using Json = nlohmann::ordered_json;

double microseconds(double picoseconds) { return picoseconds / 1e6; }

Json with_times(Json json, const ProfileEntry& entry) {
  json["time_us"] = microseconds(entry.time());
  json["computing_us"] = microseconds(entry.computing);
  json["copying_us"] = microseconds(entry.copying);
  json["waiting_us"] = microseconds(entry.waiting);
  json["interrupted_us"] = microseconds(entry.interrupted);
  return json;
}

Json with_figures(Json json, const ProfileEntry& entry) {
  json["count"] = entry.count;
  json = with_times(std::move(json), entry);
  json["cores"] = entry.cores;
  json["max_us"] = microseconds(entry.longest);
  json["max_core"] = entry.longest_core;
  json["imbalance"] = entry.imbalance();
  json["critical_us"] = microseconds(entry.critical);
  return json;
}

Json site_json(const ProfileEntry& site) {
  Json json = {{"call", site.name}, {"file", site.place.file}, {"line", site.place.line}};
  if (site.offset) json["offset"] = *site.offset;
  if (!site.place.function.empty()) json["function"] = site.place.function;
  json = with_figures(std::move(json), site);
  json["before_us"] = microseconds(site.own);
  json["critical_before_us"] = microseconds(site.critical_before);
  return json;
}

Json region_json(const ProfileEntry& region) {
  Json json = with_figures({{"name", region.name}}, region);
  json["self_us"] = microseconds(region.own);
  return json;
}

}  // namespace

std::string profile_json(const ProfileSummary& summary, const std::string& chip) {
  const ProfileEntry& job = summary.job;
  Json json = with_times({{"format", 1},
                          {"kind", "profile"},
                          {"chip", chip},
                          {"cores", job.cores},
                          {"elapsed_us", microseconds(job.critical)}},
                         job);
  json["after_us"] = microseconds(job.own);
  json["critical_after_us"] = microseconds(job.critical_before);
  json["sites"] = Json::array();
  json["regions"] = Json::array();
  for (const ProfileEntry& site : summary.sites) json["sites"].push_back(site_json(site));
  for (const ProfileEntry& region : summary.regions) json["regions"].push_back(region_json(region));
  // A name need not be UTF-8, but JSON must be.
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tilecast::launcher
