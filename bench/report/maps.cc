#include "bench/report/maps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace tilecast::bench {
namespace {

using enum Canvas::Anchor;

/// Draws both axes, and knows where each cell lies.
class MapFrame {
 public:
  MapFrame(Canvas& canvas, const Axis& columns, const Axis& rows) {
    constexpr double right = Canvas::width - 28;
    const auto row_count = static_cast<double>(rows.stops.size());
    std::vector<std::vector<std::string>> labels;
    double widest = 0;
    height_ = std::clamp(282 / row_count, 18.0, 64.0);
    for (const Axis::Stop& stop : rows.stops) {
      widest = std::max(widest, width_of(labels.emplace_back(wrap(stop.label, 160))));
      height_ = std::max(height_, height_of(labels.back()) + 3);
    }
    if (row_count == 1) height_ = std::max(height_, 100.0);  // Room for the title.
    bottom_ = Canvas::top + height_ * row_count;
    left_ = draw_vertical_title(canvas, rows.name, bottom_) + widest + 8;
    width_ = (right - left_) / static_cast<double>(columns.stops.size());
    for (std::size_t row = 0; row < labels.size(); ++row) {
      canvas.label(left_ - 8, bottom_ - height_ * (static_cast<double>(row) + 0.5), end,
                   labels[row]);
    }
    below_ = draw_stops(canvas, columns, place_cells(columns, left_, right), bottom_);
  }

  [[nodiscard]] Box box_of(const MapCell& cell) const {
    return {left_ + width_ * (static_cast<double>(cell.column) + 0.02),
            bottom_ - height_ * static_cast<double>(cell.row + 1) + 1, width_ * 0.96, height_ - 2};
  }
  [[nodiscard]] bool holds(const std::vector<std::string>& lines) const {
    return width_of(lines) <= width_ * 0.96 && height_of(lines) <= height_ - 2;
  }
  [[nodiscard]] double below() const { return below_; }

 private:
  double left_ = 0;
  double bottom_ = 0;
  double width_ = 0;
  double height_ = 0;
  double below_ = 0;
};

void label_cell(Canvas& canvas, const Box& box, const std::vector<std::string>& lines,
                std::string_view colour) {
  canvas.label(box.x + box.width / 2, box.y + box.height / 2, middle, lines, colour);
}

/// A to Z, and then numbers.
std::string tag_for(std::size_t index) {
  return index < 26 ? std::string(1, static_cast<char>('A' + index)) : std::to_string(index + 1);
}

}  // namespace

Markup category_map(const Heading& heading, const Axis& columns, const Axis& rows,
                    const Quantity& quantity, const std::vector<MapCell>& cells) {
  Canvas canvas;
  const MapFrame frame(canvas, columns, rows);
  std::vector<LegendEntry> keys;
  std::map<std::string, std::size_t> indices;
  for (const MapCell& cell : cells) {
    if (indices.emplace(cell.key.name, keys.size()).second) keys.push_back(cell.key);
  }
  // A cell tells its key by its name if all names fit, or else by a tag, or else by its hatching.
  const bool named = std::all_of(keys.begin(), keys.end(),
                                 [&](const LegendEntry& key) { return frame.holds({key.name}); });
  const bool tagged = !named && frame.holds({tag_for(keys.size() - 1)});
  for (std::size_t index = 0; index < keys.size(); ++index) {
    keys[index].pattern = named || tagged ? 0 : index;
    if (tagged) keys[index].name = tag_for(index) + ": " + keys[index].name;
  }

  for (const MapCell& cell : cells) {
    const std::size_t index = indices[cell.key.name];
    canvas.add("<g data-series='{}'><title>{}</title>", keys[index].name, cell.tip);
    canvas.area(keys[index], frame.box_of(cell));
    std::vector<std::string> lines = {named ? cell.key.name : tag_for(index),
                                      quantity.spell(cell.value)};
    if (!frame.holds(lines)) lines.pop_back();
    if (named || tagged) label_cell(canvas, frame.box_of(cell), lines, "#fff");
    canvas.add("</g>");
  }
  return canvas.finish(heading, canvas.legend(frame.below(), keys));
}

Markup heat_map(const Heading& heading, const Axis& columns, const Axis& rows,
                const Quantity& quantity, const std::vector<MapCell>& cells) {
  double least = std::numeric_limits<double>::infinity();
  double most = 0;
  for (const MapCell& cell : cells) {
    if (!quantity.can_show(cell.value)) continue;
    least = std::min(least, cell.value);
    most = std::max(most, cell.value);
  }
  least = std::min(least, most);
  const auto level_of = [&](double value) {
    if (value <= least || least == most) return 0.0;
    return quantity.logarithmic ? std::log(value / least) / std::log(most / least)
                                : (value - least) / (most - least);
  };

  Canvas canvas;
  const MapFrame frame(canvas, columns, rows);
  for (const MapCell& cell : cells) {
    const Box box = frame.box_of(cell);
    const double level = level_of(cell.value);
    canvas.add("<rect x='{}' y='{}' width='{}' height='{}' fill='{}'><title>{}</title></rect>",
               box.x, box.y, box.width, box.height, heat(level), cell.tip);
    std::vector<std::string> lines = {quantity.spell(cell.value)};
    // A unit may go below its number.
    if (const std::size_t blank = lines[0].find(' ');
        !frame.holds(lines) && blank < lines[0].size()) {
      lines = {lines[0].substr(0, blank), lines[0].substr(blank + 1)};
    }
    if (frame.holds(lines)) label_cell(canvas, box, lines, level > 0.6 ? "#fff" : ink);
  }
  const std::string name = title_of(quantity.name, quantity.logarithmic);
  return canvas.finish(heading, canvas.heat_legend(frame.below() + 4, name, quantity.spell(least),
                                                   quantity.spell(most)));
}

}  // namespace tilecast::bench
