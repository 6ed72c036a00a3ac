#include "bench/report/charts.hpp"

#include <algorithm>

namespace tilecast::bench {
namespace {

using enum Canvas::Anchor;
using Role = ChartSeries::Role;

constexpr double right = Canvas::width - 28;
constexpr double bottom = 350;

double y_of(const Scale& scale, double value) {
  return bottom - scale.share(value) * (bottom - Canvas::top);
}

std::vector<LegendEntry> keys_of(const std::vector<ChartSeries>& series) {
  std::vector<LegendEntry> keys;
  for (const ChartSeries& one : series) keys.push_back(one.key);
  return keys;
}

void draw_line(Canvas& canvas, const ChartSeries& series, const std::vector<double>& positions,
               const Quantity& quantity, const Scale& scale) {
  constexpr double marker_pitch = 14;
  Markup points;
  Canvas marks;
  std::vector<double> xs;
  double last_marker = 0;
  for (const ChartSeries::Mark& mark : series.marks) {
    if (!quantity.can_show(mark.value)) continue;
    const double x = xs.emplace_back(positions[mark.stop]);
    const double y = y_of(scale, mark.value);
    points.add("{},{} ", x, y);
    if (mark.deviation > 0) {
      marks.add("<path d='M{} {}V{}' stroke='{}' opacity='.5'/>", x,
                y_of(scale, mark.value - mark.deviation), y_of(scale, mark.value + mark.deviation),
                series.key.colour);
    }
    if (x - last_marker >= marker_pitch) marks.marker(series.key, last_marker = x, y);
    // Unseen, but it takes the pointer.
    marks.add("<circle cx='{}' cy='{}' r='7' fill-opacity='0'><title>{}</title></circle>\n", x, y,
              mark.tip);
  }
  if (xs.empty()) return;
  canvas.add("<g data-series='{}'>", series.key.name);
  if (series.role == Role::bound) {
    canvas.add("<polygon points='{}{},{} {},{}' fill='{}' opacity='.14' pointer-events='none'/>",
               points, xs.back(), bottom, xs.front(), bottom, series.key.colour);
  }
  canvas.line(series.key, points, series.role == Role::stressed ? 2.8 : 1.7);
  canvas.add("{}</g>\n", static_cast<const Markup&>(marks));
}

}  // namespace

Markup line_chart(const Heading& heading, const Axis& axis, const Quantity& quantity,
                  const std::vector<ChartSeries>& series) {
  std::vector<double> values;
  for (const ChartSeries& one : series) {
    for (const ChartSeries::Mark& mark : one.marks) {
      // A bound that lay on the axis could not be seen.
      const double lowest = one.role == Role::bound ? 0.95 * mark.value : mark.value;
      values.insert(values.end(), {lowest, mark.value + mark.deviation});
    }
  }
  Canvas canvas;
  const Scale scale(quantity, values);
  const Placement placement = place_stops(axis, scale.draw(canvas, right, bottom), right);
  const double below = draw_stops(canvas, axis, placement, bottom);
  const auto layer_of = [](const ChartSeries& one) {
    return one.key.kind == LegendEntry::Kind::guide ? 0 : one.role == Role::stressed ? 2 : 1;
  };
  for (int layer = 0; layer < 3; ++layer) {
    for (const ChartSeries& one : series) {
      if (layer_of(one) == layer) draw_line(canvas, one, placement.positions, quantity, scale);
    }
  }
  return canvas.finish(heading, canvas.legend(below, keys_of(series)));
}

Markup bar_chart(const Heading& heading, const Quantity& quantity,
                 std::vector<ChartSeries> series) {
  constexpr double name_room = 220;
  constexpr double bar_end = right - 50;
  const auto value = [](const ChartSeries& one) { return one.marks.front().value; };
  std::stable_sort(series.begin(), series.end(),
                   [&](const ChartSeries& a, const ChartSeries& b) { return value(a) < value(b); });
  double left = 0;
  for (const ChartSeries& one : series) {
    left = std::max(left, Canvas::margin + width_of(wrap(one.key.name, name_room)) + 8);
  }
  const Scale scale(quantity, {value(series.back())});
  const auto x_of = [&](double at) { return left + scale.share(at) * (bar_end - left); };

  Canvas canvas;
  double y = Canvas::top;
  for (const ChartSeries& one : series) {
    const std::vector<std::string> name = wrap(one.key.name, name_room);
    const double height = height_of(name) + 11;
    const double length = std::max(1.0, x_of(value(one)) - left);
    canvas.label(left - 8, y + height / 2, end, name, ink);
    canvas.add("<rect x='{}' y='{}' width='{}' height='18' fill='{}'><title>{}</title></rect>",
               left, y + height / 2 - 9, length, one.key.colour, one.marks.front().tip);
    canvas.label(left + length + 6, y + height / 2, start, quantity.spell(value(one)));
    y += height;
  }
  canvas.add("<path d='M{} {}V{}H{}' fill='none' stroke='{}'/>", left, Canvas::top, y, bar_end,
             faint_ink);
  Axis axis{quantity.name, {}};
  Placement placement;
  for (const double tick : scale.ticks()) {
    axis.stops.push_back({quantity.spell(tick), tick});
    placement.positions.push_back(x_of(tick));
  }
  return canvas.finish(heading, draw_stops(canvas, axis, placement, y));
}

Markup column_chart(const Heading& heading, const Axis& axis, const Quantity& quantity,
                    const std::vector<ChartSeries>& series) {
  std::vector<double> sums(axis.stops.size());
  for (const ChartSeries& one : series) {
    for (const ChartSeries::Mark& mark : one.marks) sums[mark.stop] += mark.value;
  }
  Canvas canvas;
  const Scale scale(quantity, sums);
  const double left = scale.draw(canvas, right, bottom);
  const Placement placement = place_cells(axis, left, right);
  const double width = std::min(90.0, 0.8 * (right - left) / static_cast<double>(sums.size()));
  std::fill(sums.begin(), sums.end(), 0);
  for (const ChartSeries& one : series) {
    for (const ChartSeries::Mark& mark : one.marks) {
      const double base = y_of(scale, sums[mark.stop]);
      const double top = y_of(scale, sums[mark.stop] += mark.value);
      canvas.add("<g data-series='{}'><title>{}</title>", one.key.name, mark.tip);
      canvas.area(one.key, {placement.positions[mark.stop] - width / 2, top, width, base - top});
      canvas.add("</g>\n");
    }
  }
  const double below = draw_stops(canvas, axis, placement, bottom);
  return canvas.finish(heading, canvas.legend(below, keys_of(series)));
}

}  // namespace tilecast::bench
