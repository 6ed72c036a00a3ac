#include "collectives/algorithms/recursive_multiplying_search.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "collectives/algorithms/recursive_multiplying_stages.hpp"

namespace tilecast::collectives::recursive_multiplying {
namespace {

/// Logarithms are fixed-point, with this as 1, because the core may have no floating point.
constexpr int log_unit = 256;

/// Rounded down, and possibly one unit too low.
constexpr int fixed_log2(int value) {
  constexpr int point = 30;
  const int whole_bits = ceil_log(value + 1, 2) - 1;
  std::uint64_t mantissa = static_cast<std::uint64_t>(value) << (point - whole_bits);
  int log = whole_bits * log_unit;
  for (int part = log_unit / 2; part > 0; part /= 2) {
    mantissa = mantissa * mantissa >> point;
    if (mantissa >> (point + 1) != 0) {
      mantissa /= 2;
      log += part;
    }
  }
  return log;
}

/// Never below the true logarithms, so that the search's bound is a true bound.
constexpr auto factor_logs = [] {
  std::array<int, max_fan + 1> logs{};
  for (int f = 2; f <= max_fan; ++f) logs[to_size(f)] = fixed_log2(f) + 2;
  return logs;
}();

/// Branch and bound over lists of factors that never rise.
class StageSearch {
 public:
  StageSearch(int cores, const StageCosts& costs, const StageLimits& limits)
      : cores_(cores),
        costs_(costs),
        limits_(limits),
        best_(doubling_stages(cores)),
        best_time_(stages_time(best_, costs)) {}

  Stages run() {
    const int widest = std::min(limits_.arrivals + 1, max_fan);
    for (int f = 2; f <= widest; ++f) {
      const int before = cheapest_[to_size(f - 1)];
      const bool better = f == 2 || stage_time(f) * factor_logs[to_size(before)] <
                                        stage_time(before) * factor_logs[to_size(f)];
      cheapest_[to_size(f)] = better ? f : before;
    }
    // The first search is short, and finds a schedule so good that it prunes most of the second.
    const int missing = fixed_log2(cores_) - log_unit;
    extend({.most = cheapest_[to_size(widest)], .missing = missing});
    extend({.most = widest, .missing = missing});
    return best_;
  }

 private:
  struct Prefix {
    std::size_t count = 0;
    int product = 1;
    int most = 0;     ///< The largest that the next factor may be.
    int missing = 0;  ///< The logarithm of what is still needed to reach half of the cores.
    mpb::Picoseconds time = 0;
  };

  [[nodiscard]] mpb::Picoseconds stage_time(int f) const {
    return costs_.latency + (f - 1) * costs_.message;
  }

  /// The bound: no factors up to `most` cover what is missing in less time than the cheapest one.
  [[nodiscard]] bool may_win(const Prefix& prefix) const {
    const int f = cheapest_[to_size(prefix.most)];
    const mpb::Picoseconds left = best_time_ - prefix.time;
    if (prefix.missing <= 0) return left > 0;
    return left > stage_time(2) && left * factor_logs[to_size(f)] > stage_time(f) * prefix.missing;
  }

  void extend(const Prefix& prefix) {
    if (prefix.count > 0 && 2 * prefix.product >= cores_) complete(prefix);
    if (prefix.count == factors_.factors.size()) return;
    for (int f = std::min(prefix.most, cores_ / prefix.product); f >= 2; --f) {
      const Prefix longer{prefix.count + 1, prefix.product * f, f,
                          prefix.missing - factor_logs[to_size(f)], prefix.time + stage_time(f)};
      if (!may_win(longer)) continue;
      factors_.factors[prefix.count] = static_cast<std::uint8_t>(f);
      extend(longer);
    }
    factors_.factors[prefix.count] = 0;
  }

  void complete(const Prefix& prefix) {
    const int rest = cores_ - prefix.product;
    if (rest == 0) return consider(factors_);
    if (prefix.time + 2 * stage_time(2) < best_time_) {
      consider({.factors = factors_.factors, .collapsed = 2 * rest, .run = 2});
    }
    if (prefix.count < 2 || (limits_.in_order && rest > 1)) return;
    const int fewest_extras = 2 * ceil_div(rest * prefix.most, prefix.product);
    if (prefix.time + fewest_extras * costs_.message >= best_time_) return;

    // The two smallest factors have the most groups to share the extras among.
    Stages merging = factors_;
    merging.merged = rest;
    std::swap(merging.factors[0], merging.factors[prefix.count - 1]);
    if (prefix.count > 2) {
      std::swap(merging.factors[prefix.count - 2], merging.factors[prefix.count - 1]);
    }
    for (const int stage : {0, static_cast<int>(prefix.count) - 1}) {
      if (factor(merging, stage) + extras_per_group(merging, stage) > max_fan) return;
      if (most_arrivals(merging, stage) > limits_.arrivals) return;
    }
    consider(merging);
  }

  void consider(const Stages& stages) {
    const mpb::Picoseconds time = stages_time(stages, costs_);
    if (time >= best_time_) return;
    best_ = stages;
    best_time_ = time;
  }

  int cores_;
  StageCosts costs_;
  StageLimits limits_;
  std::array<int, max_fan + 1> cheapest_{};  ///< At f: the factor up to f with the least time/log.
  Stages factors_;
  Stages best_;
  mpb::Picoseconds best_time_;
};

}  // namespace

mpb::Picoseconds stages_time(const Stages& stages, const StageCosts& costs) {
  mpb::Picoseconds time = 0;
  for (int stage = 0; stage < factor_count(stages); ++stage) {
    const int messages = factor(stages, stage) - 1 + extras_per_group(stages, stage);
    time += costs.latency + messages * costs.message;
  }
  if (stages.collapsed > 0) time += 2 * (costs.latency + (stages.run - 1) * costs.message);
  return time;
}

Stages best_stages(int cores, const StageCosts& costs, const StageLimits& limits) {
  return StageSearch(cores, costs, limits).run();
}

}  // namespace tilecast::collectives::recursive_multiplying
