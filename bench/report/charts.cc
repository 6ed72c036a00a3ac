#include "bench/report/charts.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "bench/results/wording.hpp"

namespace tilecast::bench {
namespace {

using enum Canvas::Anchor;

constexpr double left = 74;
constexpr double right = Canvas::width - 32;
constexpr double plot_bottom = 350;

/// Where each stop lies, from `left` to `right`. The scale is logarithmic unless the stops are
/// about evenly spaced as they are.
std::vector<double> place_stops(const std::vector<Axis::Stop>& stops) {
  const bool numeric =
      std::all_of(stops.begin(), stops.end(), [](auto& at) { return at.number; }) &&
      *stops.front().number < *stops.back().number;
  const auto count = static_cast<double>(stops.size());
  const bool linear = numeric && count > 3 &&
                      (*stops[1].number - *stops[0].number) * count * 0.99 >
                          *stops.back().number - *stops.front().number;
  std::vector<double> positions;
  for (const Axis::Stop& stop : stops) {
    if (!numeric) {
      positions.push_back(static_cast<double>(positions.size()));
    } else {
      positions.push_back(linear ? *stop.number : std::log2(std::max(*stop.number, 0.5)));
    }
  }
  constexpr double inset = 14;
  const double first = positions.front();
  const double span = std::max(positions.back() - first, 1e-12);
  for (double& at : positions) at = left + inset + (at - first) / span * (right - left - 2 * inset);
  return positions;
}

/// Labels the stops below `y`, leaving out those that would collide.
void label_stops(Canvas& canvas, const Axis& axis, const std::vector<double>& positions, double y) {
  double taken_from = std::numeric_limits<double>::infinity();
  for (std::size_t index = positions.size(); index-- > 0;) {
    const std::string text = shorten(axis.stops[index].label, 14);
    const double half = 5 + 3.4 * static_cast<double>(text.size());
    if (positions[index] + half > taken_from) continue;
    canvas.label(positions[index], y + 14, middle, text);
    taken_from = positions[index] - half;
  }
  canvas.label((left + right) / 2, y + 34, middle, axis.name, ink);
}

/// A logarithmic scale that ends on round times.
class TimeScale {
 public:
  explicit TimeScale(const std::vector<ChartSeries>& all) {
    double least = std::numeric_limits<double>::infinity();
    double most = 0;
    for (const ChartSeries& series : all) {
      for (const ChartSeries::Mark& mark : series.marks) {
        if (mark.time_us < shortest) continue;
        least = std::min(least, mark.time_us);
        most = std::max(most, mark.time_us + mark.stddev_us);
      }
    }
    if (most == 0) least = most = 1;
    const std::vector<double> steps =
        most / least > 300 ? std::vector{1.0} : std::vector{1.0, 2.0, 5.0};
    for (int power = -7; ticks_.empty() || ticks_.back() <= most; ++power) {
      for (const double step : steps) {
        const double tick = step * std::pow(10, power);
        if (tick <= least) ticks_.clear();
        if (ticks_.empty() || ticks_.back() <= most) ticks_.push_back(tick);
      }
    }
  }

  [[nodiscard]] double y(double time_us) const {
    const double share = std::log(std::max(time_us / ticks_.front(), 1.0)) /
                         std::log(ticks_.back() / ticks_.front());
    return plot_bottom - share * (plot_bottom - Canvas::top);
  }

  void draw(Canvas& canvas) const {
    for (const double tick : ticks_) {
      canvas.add("<path d='M{} {}H{}' stroke='{}'/>", left, y(tick), right, rule_colour);
      canvas.label(left - 8, y(tick), end, spell_time(tick));
    }
  }

  static constexpr double shortest = 1e-6;

 private:
  std::vector<double> ticks_;
};

void draw_series(Canvas& canvas, const ChartSeries& series, const std::vector<double>& positions,
                 const TimeScale& scale) {
  const bool bound = series.role == ChartSeries::Role::bound;
  const bool stressed = series.role == ChartSeries::Role::stressed;
  Markup line;
  Markup marks;
  std::vector<double> xs;
  for (const ChartSeries::Mark& mark : series.marks) {
    if (mark.time_us < TimeScale::shortest) continue;
    const double x = xs.emplace_back(positions[mark.stop]);
    const double y = scale.y(mark.time_us);
    line.add("{},{} ", x, y);
    if (mark.stddev_us > 0) {
      marks.add("<path d='M{} {}V{}' stroke='{}' opacity='.5'/>", x,
                scale.y(mark.time_us - mark.stddev_us), scale.y(mark.time_us + mark.stddev_us),
                series.key.colour);
    }
    marks.add(
        "<circle cx='{}' cy='{}' r='{}' stroke='#fff' stroke-opacity='0' stroke-width='8'>"
        "<title>{}</title></circle>\n",
        x, y, bound || positions.size() > 24 ? 1.6 : 3.2, mark.tip);
  }
  if (xs.empty()) return;
  canvas.add("<g data-series='{}' fill='{}'>", series.key.name, series.key.colour);
  if (bound) {
    canvas.add("<polygon points='{}{},{} {},{}' opacity='.14' pointer-events='none'/>", line,
               xs.back(), plot_bottom, xs.front(), plot_bottom);
  }
  canvas.add(
      "<polyline points='{}' fill='none' stroke='{}' stroke-width='{}' "
      "stroke-linejoin='round' stroke-dasharray='{}'/>\n{}</g>\n",
      line, series.key.colour, stressed ? 2.8 : 1.7, bound ? "5 4" : "none", marks);
}

}  // namespace

Markup line_chart(const Heading& heading, const Axis& axis,
                  const std::vector<ChartSeries>& series) {
  Canvas canvas;
  const std::vector<double> positions = place_stops(axis.stops);
  const TimeScale scale(series);
  scale.draw(canvas);
  label_stops(canvas, axis, positions, plot_bottom);
  for (const ChartSeries::Role role :
       {ChartSeries::Role::bound, ChartSeries::Role::plain, ChartSeries::Role::stressed}) {
    for (const ChartSeries& one : series) {
      if (one.role == role) draw_series(canvas, one, positions, scale);
    }
  }
  std::vector<LegendEntry> keys;
  for (const ChartSeries& one : series) keys.push_back(one.key);
  return canvas.finish(heading, canvas.legend(plot_bottom + 48, keys));
}

Markup bar_chart(const Heading& heading, std::vector<ChartSeries> series) {
  constexpr double start_x = 200;
  constexpr double pitch = 26;
  const auto time = [](const ChartSeries& one) { return one.marks.front().time_us; };
  std::stable_sort(series.begin(), series.end(),
                   [&](const ChartSeries& a, const ChartSeries& b) { return time(a) < time(b); });
  const double longest = std::max(time(series.back()), TimeScale::shortest);
  Canvas canvas;
  double y = Canvas::top;
  for (const ChartSeries& one : series) {
    const double length = std::max(1.0, time(one) / longest * (right - 50 - start_x));
    canvas.label(start_x - 8, y + 9, end, shorten(one.key.name, 27), ink);
    canvas.add(
        "<rect x='{}' y='{}' width='{}' height='18' rx='3' fill='{}'><title>{}</title></rect>",
        start_x, y, length, one.key.colour, one.marks.front().tip);
    canvas.label(start_x + length + 6, y + 9, start, spell_time(time(one)));
    y += pitch;
  }
  return canvas.finish(heading, y);
}

Markup cell_map(const Heading& heading, const Axis& columns, const Axis& rows,
                const std::vector<MapCell>& cells) {
  const auto row_count = static_cast<double>(rows.stops.size());
  const double width = (right - left) / static_cast<double>(columns.stops.size());
  const double height = std::clamp((plot_bottom - Canvas::top) / row_count, 18.0, 64.0);
  const double bottom = Canvas::top + height * row_count;
  const auto x_of = [&](std::size_t at) { return left + width * (static_cast<double>(at) + 0.5); };
  const auto y_of = [&](std::size_t at) {
    return bottom - height * (static_cast<double>(at) + 0.5);
  };

  Canvas canvas;
  std::vector<LegendEntry> keys;
  std::set<std::string_view> in_legend;
  for (const MapCell& cell : cells) {
    const double x = x_of(cell.column);
    const double y = y_of(cell.row);
    canvas.add(
        "<g data-series='{}'><rect x='{}' y='{}' width='{}' height='{}' rx='3' fill='{}'>"
        "<title>{}</title></rect>",
        cell.key.name, x - width * 0.48, y - height / 2 + 1, width * 0.96, height - 2,
        cell.key.colour, cell.tip);
    const bool named = width >= 48 && height >= 34;
    if (named) {
      const auto letters = static_cast<std::size_t>(width / 7);
      canvas.label(x, y - 8, middle, shorten(cell.key.name, letters), "#fff");
    }
    if (width >= 48) canvas.label(x, named ? y + 8 : y, middle, cell.figure, "#fff");
    canvas.add("</g>");
    if (in_legend.insert(cell.key.name).second) keys.push_back(cell.key);
  }
  for (std::size_t row = 0; row < rows.stops.size(); ++row) {
    canvas.label(left - 8, y_of(row), end, shorten(rows.stops[row].label, 10));
  }
  std::vector<double> positions;
  while (positions.size() < columns.stops.size()) positions.push_back(x_of(positions.size()));
  label_stops(canvas, columns, positions, bottom);
  return canvas.finish(heading, canvas.legend(bottom + 48, keys));
}

}  // namespace tilecast::bench
