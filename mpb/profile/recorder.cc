#include "mpb/profile/recorder.hpp"

#include <algorithm>
#include <utility>

namespace tilecast::mpb::profile {

Share& Path::share(Id id) {
  if (id >= shares.size()) shares.resize(std::size_t{id} + 1);
  return shares[id];
}

void Path::extend_to(Picoseconds time) {
  if (time <= end) return;
  const Picoseconds length = time - std::exchange(end, time);
  shares[whole_job].inside += length;
  (site == whole_job ? shares[whole_job].before : share(site).inside) += length;
  for (const Id region : regions) share(region).inside += length;
}

Tally& Recorder::tally(Id id) {
  if (id >= tallies_.size()) tallies_.resize(std::size_t{id} + 1);
  return tallies_[id];
}

void Recorder::advance(const Times& spent, Picoseconds now) {
  path_.extend_to(now);
  const Times before = std::exchange(tallies_[whole_job].times, spent);
  const auto charge = [&](Times& times) {
    times.copying += spent.copying - before.copying;
    times.waiting += spent.waiting - before.waiting;
    times.computing += spent.computing - before.computing;
    times.interrupted += spent.interrupted - before.interrupted;
  };
  const Picoseconds length = spent.total() - before.total();
  if (in_call()) {
    charge(tallies_[path_.site].times);
  } else {
    tallies_[whole_job].own += length;
  }
  for (const Id region : path_.regions) charge(tallies_[region].times);
  if (!open_.empty()) tallies_[open_.back()].own += length;
}

void Recorder::enter(Id site) {
  if (calls_++ > 0) return;
  path_.site = site;
  Tally& entered = tally(site);
  ++entered.count;
  entered.own += std::exchange(tallies_[whole_job].own, 0);
  const Picoseconds unclaimed = std::exchange(path_.shares[whole_job].before, 0);
  path_.share(site).before += unclaimed;
}

void Recorder::leave() {
  if (--calls_ == 0) path_.site = whole_job;
}

void Recorder::begin_region(Id region) {
  ++tally(region).count;
  if (open_.size() == max_region_depth) {
    ++too_deep_;
    return;
  }
  if (std::ranges::find(open_, region) == open_.end()) path_.regions.push_back(region);
  open_.push_back(region);
}

void Recorder::end_region() {
  if (too_deep_ > 0) {
    --too_deep_;
  } else if (open_.empty()) {
    ++tallies_[stray_ends].count;
  } else {
    const Id region = open_.back();
    open_.pop_back();
    if (std::ranges::find(open_, region) == open_.end()) path_.regions.pop_back();
  }
}

Profile combine(std::span<const Name> names, std::span<const std::span<const Tally>> cores,
                std::span<const Share> critical) {
  Profile profile;
  profile.core_times.reserve(names.size() * cores.size());
  for (std::size_t id = 0; id < names.size(); ++id) {
    Row& row = profile.rows.emplace_back();
    row.name = names[id];
    if (id < critical.size()) row.critical = critical[id];
    for (const std::span<const Tally> tallies : cores) {
      const Tally tally = id < tallies.size() ? tallies[id] : Tally{};
      profile.core_times.push_back(tally.count > 0 ? tally.times.total() : Profile::never_entered);
      row.count += tally.count;
      row.copying += static_cast<double>(tally.times.copying);
      row.waiting += static_cast<double>(tally.times.waiting);
      row.computing += static_cast<double>(tally.times.computing);
      row.interrupted += static_cast<double>(tally.times.interrupted);
      row.own += static_cast<double>(tally.own);
    }
  }
  return profile;
}

}  // namespace tilecast::mpb::profile
