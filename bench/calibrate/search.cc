#include "bench/calibrate/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace tilecast::bench::calibration {
namespace {

using Kind = FittedKey::Kind;

constexpr int most_descents = 8;
constexpr int most_jump_rounds = 3;
/// The loss of one timing that is 0.3% off.
constexpr double negligible = 1e-5;

double sum_of_squares(const Vector& residuals) {
  return std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0);
}

bool is_clearly_less(double loss, double other) { return loss < 0.98 * other - negligible; }

/// The values above `value`, or below it, that a scan tries: the nearest first.
Vector ladder(const FittedKey& key, double value, bool up, bool any_width) {
  constexpr double fastest_worth_trying = 512;
  const bool is_rate = key.kind == Kind::rate;
  if (is_rate && value == 0) value = up ? key.most : fastest_worth_trying;
  Vector rungs;
  if (key.kind == Kind::width && any_width) {
    rungs = {value - 1, value + 1, value * 0.75, value * 0.875, value * 1.125, value * 1.5};
  }
  if (key.kind == Kind::size) {
    rungs = {value * 0.8, value * 0.9, value * 0.96, value * 1.04, value * 1.1, value * 1.2};
  } else {
    double highest = is_rate ? 256 : key.most;
    if (key.kind == Kind::limit) highest = std::max(16.0, 2 * value);
    for (int power = -2; std::ldexp(1, power) <= highest; ++power) {
      if (std::ldexp(1, power) >= key.grain) rungs.push_back(std::ldexp(1, power));
    }
    if (!is_rate) rungs.push_back(key.least);
  }
  for (double& rung : rungs) rung = key.legal(rung);
  std::erase_if(rungs, [&](double rung) { return up ? rung <= value : rung >= value; });
  std::ranges::sort(rungs,
                    [up](double left, double right) { return up ? left < right : left > right; });
  rungs.erase(std::unique(rungs.begin(), rungs.end()), rungs.end());
  if (is_rate && up && value < key.most) rungs.push_back(0);
  return rungs;
}

}  // namespace

Search::Search(std::vector<FittedKey> keys, std::function<Vector()> residuals)
    : keys_(std::move(keys)), residuals_(std::move(residuals)), slopes_(keys_.size()) {
  for (const FittedKey& key : keys_) start_.push_back(key.get());
}

Search::Point Search::evaluate(Vector values) {
  for (std::size_t key = 0; key < keys_.size(); ++key) keys_[key].set(values[key]);
  Point point = {std::move(values), residuals_()};
  point.loss = sum_of_squares(point.residuals);
  return point;
}

// Towards longer times, so that a limit which only just fails to show has a slope too.
void Search::take_slopes() {
  for (std::size_t index = 0; index < keys_.size(); ++index) {
    const FittedKey& key = keys_[index];
    slopes_[index].clear();
    if (!key.has_slope() || (key.kind == Kind::clock && !clocks_move_)) continue;
    Vector values = best_.values;
    const double from = key.coordinate(values[index]);
    values[index] = key.value_at(from + std::max(key.scale(values[index]) / 16, key.grain));
    const double run = key.coordinate(values[index]) - from;
    if (run == 0) continue;
    slopes_[index] = evaluate(std::move(values)).residuals;
    for (std::size_t row = 0; row < best_.residuals.size(); ++row) {
      slopes_[index][row] = (slopes_[index][row] - best_.residuals[row]) / run;
    }
  }
}

// A key that reaches a bound stays there, and the rest are solved for again. So are the real keys
// once the whole ones have been rounded.
Search::Step Search::step_from(const Point& point, double damping,
                               std::optional<std::size_t> fixed) const {
  Vector values = point.values;
  Vector residuals = point.residuals;
  std::vector<std::size_t> free;
  for (std::size_t key = 0; key < keys_.size(); ++key) {
    if (!slopes_[key].empty() && key != fixed) free.push_back(key);
  }
  while (!free.empty()) {
    std::vector<Vector> columns;
    for (const std::size_t key : free) {
      for (double& slope : columns.emplace_back(slopes_[key]))
        slope *= keys_[key].scale(values[key]);
    }
    const Vector step = damped_least_squares(columns, residuals, damping);
    Vector wanted;
    std::vector<int> urgency;
    for (std::size_t at = 0; at < free.size(); ++at) {
      const FittedKey& key = keys_[free[at]];
      const double value = values[free[at]];
      wanted.push_back(key.coordinate(value) + step[at] * key.scale(value));
      const double least = key.grain != 0 ? key.least : 0;
      urgency.push_back(wanted.back() < least ? 2 : static_cast<int>(key.grain != 0));
    }
    const int most_urgent = std::ranges::max(urgency);
    std::vector<std::size_t> rest;
    for (std::size_t at = 0; at < free.size(); ++at) {
      const std::size_t index = free[at];
      if (urgency[at] != most_urgent) {
        rest.push_back(index);
        continue;
      }
      const FittedKey& key = keys_[index];
      const double from = key.coordinate(std::exchange(values[index], key.value_at(wanted[at])));
      const double run = key.coordinate(values[index]) - from;
      for (std::size_t row = 0; row < residuals.size(); ++row) {
        residuals[row] += slopes_[index][row] * run;
      }
    }
    free = std::move(rest);
  }
  return {std::move(values), sum_of_squares(residuals)};
}

void Search::descend(int most_steps) {
  for (int descent = 0; descent < most_steps; ++descent) {
    take_slopes();
    const Point from = best_;
    for (const double damping : {1e-6, 1e-3, 3e-2, 1.0}) {
      Point point = evaluate(step_from(from, damping * (from.loss + negligible), {}).values);
      if (point.loss < best_.loss) best_ = std::move(point);
    }
    if (best_.loss > 0.9 * from.loss - negligible) return;
  }
}

/// A limit that does not show has no slope. On this chip the widths are ample and the limits show,
/// so they settle at the rates that were measured.
Vector Search::neutral_values(double packet) const {
  Vector values = start_;
  for (std::size_t index = 0; index < keys_.size(); ++index) {
    const FittedKey& key = keys_[index];
    if (key.kind == Kind::width) values[index] = 256;
    if (key.kind == Kind::limit) values[index] = 8;
    if (key.name == "network.packet") values[index] = packet;
    if (key.name == "dma.put_bytes_per_cycle" || key.name == "dma.get_bytes_per_cycle") {
      values[index] = 2;
    }
  }
  return values;
}

/// The best point with that value, as far as the slopes can find it. A loss of `goal` or more may
/// be only their prediction.
Search::Point Search::with_value(std::size_t key, double value, double goal) {
  Vector values = best_.values;
  values[key] = value;
  Point point = evaluate(std::move(values));
  for (int attempt = 0; attempt < 2 && point.residuals != best_.residuals; ++attempt) {
    Step step = step_from(point, 0.03 * (best_.loss + negligible), key);
    if (step.loss >= point.loss) break;
    if (step.loss >= goal) return {std::move(step.values), {}, step.loss};
    Point next = evaluate(std::move(step.values));
    if (next.loss >= point.loss) break;
    point = std::move(next);
  }
  return point;
}

void Search::scan(std::size_t index) {
  const FittedKey& key = keys_[index];
  Point found = best_;
  const auto consider = [&](const Point& point) {
    if (is_clearly_less(point.loss, found.loss)) found = point;
  };
  for (const bool up : {false, true}) {
    std::optional<double> hidden;  // The last value at which a limit did not show.
    for (const double value : ladder(key, best_.values[index], up, any_width_)) {
      const Point point = with_value(index, value, found.loss);
      if (point.residuals == best_.residuals) {
        hidden = value;
        continue;
      }
      if (hidden && key.has_slope()) {
        for (const double share : {0.04, 0.12, 0.3, 0.6}) {
          consider(with_value(index, key.legal(std::lerp(*hidden, value, share)), found.loss));
        }
      }
      hidden.reset();
      consider(point);
      if (point.loss > 4 * found.loss + 0.01 && key.kind != Kind::choice) break;
    }
  }
  best_ = std::move(found);
}

void Search::restore_starting_values() {
  const double goal = 1.02 * best_.loss + negligible;
  for (std::size_t key = 0; key < keys_.size(); ++key) {
    if (best_.values[key] != start_[key]) {
      Point point = with_value(key, start_[key], goal);
      if (point.loss < goal) best_ = std::move(point);
    }
    // It must not make up for the next.
    if (best_.values[key] == start_[key]) slopes_[key].clear();
  }
}

bool Search::is_determined(std::size_t index) {
  const FittedKey& key = keys_[index];
  const double value = best_.values[index];
  Vector sides = {key.legal(value / 2), key.legal(std::max(2 * value, key.grain))};
  if (key.has_slope()) {
    const double distance = std::max(key.scale(value) / 4, key.grain);
    sides = {key.value_at(key.coordinate(value) - distance),
             key.value_at(key.coordinate(value) + distance)};
  }
  const double goal = 1.25 * best_.loss + 10 * negligible;
  return std::ranges::all_of(sides, [&](double side) {
    return side == value || with_value(index, side, goal).loss >= goal;
  });
}

bool Search::is_exact() const {
  return best_.loss < negligible * static_cast<double>(best_.residuals.size()) / 4;
}

void Search::scan_and_descend(int most_rounds) {
  for (int round = 0; round < most_rounds && !is_exact(); ++round) {
    const double before = best_.loss;
    for (std::size_t key = 0; key < keys_.size(); ++key) {
      if (keys_[key].kind != Kind::cost && keys_[key].kind != Kind::clock) scan(key);
    }
    const bool clocks_moved = std::exchange(clocks_move_, true);
    descend(most_descents);
    if (clocks_moved && best_.loss > 0.9 * before - negligible) return;
  }
}

/// The same times and rates, in cycles of a clock that is `factor` times as fast.
Vector Search::with_clock(std::string_view clock, double factor) const {
  Vector values = best_.values;
  for (std::size_t index = 0; index < keys_.size(); ++index) {
    const FittedKey& key = keys_[index];
    if (key.name != clock && key.clock != clock) continue;
    const bool per_cycle = key.kind == Kind::rate || key.kind == Kind::width;
    values[index] = key.legal(per_cycle ? values[index] / factor : values[index] * factor);
  }
  return values;
}

/// The points a jump away: where the slopes of the best one no longer hold.
std::vector<Vector> Search::jumps() const {
  std::vector<Vector> jumps;
  const auto add = [&](const Vector& values) {
    if (values != best_.values && std::ranges::count(jumps, values) == 0) jumps.push_back(values);
  };
  for (std::size_t index = 0; index < keys_.size(); ++index) {
    const FittedKey& key = keys_[index];
    const double value = best_.values[index];
    if (key.kind == Kind::clock) {
      for (const double factor : {0.5, 2.0}) add(with_clock(key.name, factor));
    }
    if (key.kind != Kind::width && key.kind != Kind::choice) continue;
    for (const double other : {std::floor(value / 2), value == 0 ? 32 : 2 * value}) {
      Vector values = best_.values;
      values[index] = key.legal(other);
      // A packet takes a cycle at least, so a greater width had no effect so far.
      for (std::size_t width = 0; key.name == "network.packet" && width < keys_.size(); ++width) {
        if (keys_[width].kind == Kind::width) values[width] = std::min(values[width], value);
      }
      add(values);
    }
  }
  // Either of these explains the rate of a single get.
  const auto get = std::ranges::find(keys_, "dma.get_bytes_per_cycle", &FittedKey::name);
  const auto reply = std::ranges::find(keys_, "dma.reply_bytes_per_cycle", &FittedKey::name);
  if (get != keys_.end() && reply != keys_.end()) {
    Vector values = best_.values;
    std::iter_swap(values.begin() + (get - keys_.begin()),
                   values.begin() + (reply - keys_.begin()));
    add(values);
  }
  return jumps;
}

/// True if a jump led to a better point.
bool Search::jump() {
  const double before = best_.loss;
  // Each starts from the best so far, so the list is made anew.
  for (std::size_t index = 0; index < jumps().size() && !is_exact(); ++index) {
    Point from = std::exchange(best_, evaluate(jumps()[index]));
    if (best_.residuals != from.residuals) descend(3);
    if (!is_clearly_less(best_.loss, from.loss)) best_ = std::move(from);
  }
  return best_.loss < 0.9 * before;
}

std::vector<Finding> Search::run() {
  // The length of a packet changes what most other keys mean, so both extremes get a start.
  std::vector<Vector> starts = {start_, neutral_values(256), neutral_values(8192)};
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
  std::optional<Point> found;
  for (Vector& values : starts) {
    clocks_move_ = false;
    best_ = evaluate(std::move(values));
    descend(most_descents);
    scan_and_descend(2);
    if (!found || is_clearly_less(best_.loss, found->loss)) found = best_;
    if (is_exact()) break;
  }
  best_ = std::move(*found);
  clocks_move_ = true;
  for (int round = 0; round < most_jump_rounds; ++round) {
    const bool gained = jump();
    take_slopes();
    scan_and_descend(3);
    if (!gained) break;
  }
  Point in_powers = best_;
  any_width_ = true;
  scan_and_descend(3);
  if (best_.loss > in_powers.loss / 2) best_ = std::move(in_powers);
  take_slopes();
  restore_starting_values();
  take_slopes();
  std::vector<Finding> findings;
  for (std::size_t key = 0; key < keys_.size(); ++key) {
    const Finding otherwise =
        best_.values[key] == start_[key] ? Finding::unchanged : Finding::loose;
    findings.push_back(is_determined(key) ? Finding::determined : otherwise);
  }
  for (std::size_t key = 0; key < keys_.size(); ++key) keys_[key].set(best_.values[key]);
  return findings;
}

}  // namespace tilecast::bench::calibration
