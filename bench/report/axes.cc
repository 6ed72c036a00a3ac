#include "bench/report/axes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "bench/results/wording.hpp"

namespace tilecast::bench {
namespace {

using enum Canvas::Anchor;

/// What is smaller counts as zero.
constexpr double least_number = 1e-100;
constexpr double least_time_us = 1e-6;
/// So that a value which is round but for rounding needs no further tick.
constexpr double slack = 1e-9;

/// At 1, 2 and 5 times the powers of ten, or at only some of the powers where there are many.
std::vector<double> logarithmic_ticks(double least, double most) {
  const std::vector<double> steps =
      most / least > 2000 ? std::vector{1.0} : std::vector{1.0, 2.0, 5.0};
  const int stride = 1 + static_cast<int>(std::log10(most / least) / 12);
  std::vector<double> ticks;
  for (auto power = static_cast<int>(std::floor(std::log10(least)));; power += stride) {
    for (const double step : steps) {
      const double tick = step * std::pow(10, power);
      if (tick <= least * (1 + slack)) ticks.clear();
      ticks.push_back(tick);
      if (ticks.size() > 1 && tick >= most * (1 - slack)) return ticks;
    }
  }
}

/// In steps of 1, 2 or 5 times a power of ten.
std::vector<double> linear_ticks(double least, double most) {
  if (most - least < least_number) most = 1;
  const double rough = (most - least) / 4;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double step = power * (rough >= 5 * power ? 5 : rough >= 2 * power ? 2 : 1);
  std::vector<double> ticks;
  const long last = std::lround(std::ceil(most / step - slack));
  for (long index = std::lround(std::floor(least / step + slack)); index <= last; ++index) {
    ticks.push_back(static_cast<double>(index) * step);
  }
  return ticks;
}

}  // namespace

std::string title_of(const std::string& name, bool logarithmic) {
  return logarithmic ? name + " (log scale)" : name;
}

Placement place_stops(const Axis& axis, double left, double right) {
  const std::vector<Axis::Stop>& stops = axis.stops;
  const bool numeric =
      std::all_of(stops.begin(), stops.end(), [](auto& at) { return at.number; }) &&
      *stops.front().number < *stops.back().number;
  if (!numeric) return place_cells(axis, left, right);
  const auto count = static_cast<double>(stops.size());
  const double range = *stops.back().number - *stops.front().number;
  const bool linear = count > 2 && (*stops[1].number - *stops[0].number) * count * 0.99 > range &&
                      (count > 3 || 2 * (*stops[1].number - *stops[0].number) >= range);
  // Zero goes a factor of two below the next stop.
  const double zero = std::max(*stops[1].number / 2, least_number);
  Placement placement{{}, !linear && count > 2};
  for (const Axis::Stop& stop : stops) {
    placement.positions.push_back(linear ? *stop.number
                                         : std::log2(*stop.number > 0 ? *stop.number : zero));
  }
  constexpr double inset = 14;
  const double first = placement.positions.front();
  const double span = std::max(placement.positions.back() - first, 1e-12);
  for (double& at : placement.positions) {
    at = left + inset + (at - first) / span * (right - left - 2 * inset);
  }
  return placement;
}

Placement place_cells(const Axis& axis, double left, double right) {
  const double pitch = (right - left) / static_cast<double>(axis.stops.size());
  Placement placement;
  for (std::size_t index = 0; index < axis.stops.size(); ++index) {
    placement.positions.push_back(left + pitch * (static_cast<double>(index) + 0.5));
  }
  return placement;
}

double draw_stops(Canvas& canvas, const Axis& axis, const Placement& placement, double y) {
  constexpr double gap = 8;
  const std::vector<double>& positions = placement.positions;
  const double pitch = positions.size() < 2 ? Canvas::width / 2
                                            : (positions.back() - positions.front()) /
                                                  static_cast<double>(positions.size() - 1);
  std::vector<std::vector<std::string>> labels;
  double widest = 0;
  for (const Axis::Stop& stop : axis.stops) {
    const double room = stop.number ? 180 : std::clamp(pitch - gap, 60.0, 180.0);
    widest = std::max(widest, width_of(labels.emplace_back(wrap(stop.label, room))));
  }

  // All count as equally wide, so that evenly spaced stops get evenly spaced labels.
  double tallest = line_height;
  double previous = -std::numeric_limits<double>::infinity();
  for (std::size_t index = 0; index < positions.size(); ++index) {
    const bool is_last = index + 1 == positions.size();
    const double room = std::min(
        positions[index] - previous,
        is_last || !placement.logarithmic ? widest + gap : positions.back() - positions[index]);
    if (room < widest + gap) continue;
    const double half = width_of(labels[index]) / 2;
    const double x = std::clamp(positions[index], half + 2, Canvas::width - half - 2);
    canvas.add("<path d='M{} {}v4' stroke='{}'/>", positions[index], y, faint_ink);
    canvas.label(x, y + 7 + height_of(labels[index]) / 2, middle, labels[index]);
    tallest = std::max(tallest, height_of(labels[index]));
    previous = positions[index];
  }

  const std::vector<std::string> title = wrap(title_of(axis.name, placement.logarithmic), 400);
  y += 12 + tallest;
  canvas.add("<g class='axis-title'>");
  canvas.label((positions.front() + positions.back()) / 2, y + height_of(title) / 2, middle, title,
               ink);
  canvas.add("</g>");
  return y + height_of(title) + 6;
}

double draw_vertical_title(Canvas& canvas, const std::string& title, double bottom) {
  const std::vector<std::string> lines = wrap(title, bottom - Canvas::top + 20);
  canvas.add("<g class='axis-title' transform='translate({} {})rotate(-90)'>",
             Canvas::margin + height_of(lines) / 2, (Canvas::top + bottom) / 2);
  canvas.label(0, 0, middle, lines, ink);
  canvas.add("</g>");
  return Canvas::margin + height_of(lines) + 6;
}

std::string Quantity::spell(double value) const {
  if (value == 0) return "0";
  if (unit == Unit::microseconds) return spell_time(value);
  if (unit == Unit::share)
    return Quantity{"", Unit::number}.spell(std::round(value * 1000) / 10) + '%';
  const bool whole = std::abs(value) >= 1000 && std::abs(value) < 1e7;
  return whole ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

bool Quantity::can_show(double value) const {
  return !logarithmic || value >= (unit == Unit::microseconds ? least_time_us : least_number);
}

Scale::Scale(const Quantity& quantity, const std::vector<double>& values) : quantity_(quantity) {
  double least = quantity.logarithmic ? std::numeric_limits<double>::infinity() : 0;
  double most = 0;
  for (const double value : values) {
    if (!quantity.can_show(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  if (least > most) least = most = 1;
  ticks_ = quantity.logarithmic ? logarithmic_ticks(least, most) : linear_ticks(least, most);
}

double Scale::share(double value) const {
  const double first = ticks_.front();
  value = std::max(value, first);
  return quantity_.logarithmic ? std::log(value / first) / std::log(ticks_.back() / first)
                               : (value - first) / (ticks_.back() - first);
}

double Scale::draw(Canvas& canvas, double right, double bottom) const {
  double widest = 0;
  for (const double tick : ticks_) widest = std::max(widest, text_width(quantity_.spell(tick)));
  const double left =
      draw_vertical_title(canvas, title_of(quantity_.name, quantity_.logarithmic), bottom) +
      widest + 8;
  for (const double tick : ticks_) {
    const double y = bottom - share(tick) * (bottom - Canvas::top);
    canvas.add("<path d='M{} {}H{}' stroke='{}'/>", left, y, right, rule_colour);
    canvas.label(left - 8, y, end, quantity_.spell(tick));
  }
  canvas.add("<path d='M{} {}V{}H{}' fill='none' stroke='{}'/>\n", left, Canvas::top, bottom, right,
             faint_ink);
  return left;
}

}  // namespace tilecast::bench
