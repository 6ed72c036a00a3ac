#include "bench/report/canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

namespace tilecast::bench {
namespace {

constexpr double text_room = Canvas::width - 2 * Canvas::margin;

/// The lines of a hatching, as bits.
enum Hatch : std::uint8_t { rising = 1, falling = 2, level = 4, upright = 8 };

/// Plain lines, since not every tool that takes SVG into a paper knows patterns.
Markup hatching(unsigned hatch, const Box& box) {
  constexpr double pitch = 6;
  const auto each = [](double length, double step, const auto& draw) {
    for (int index = 0; (index + 0.5) * step < length; ++index) draw((index + 0.5) * step);
  };
  Markup path;
  if ((hatch & level) != 0) {
    each(box.height, pitch,
         [&](double at) { path.add("M{} {}h{}", box.x, box.y + at, box.width); });
  }
  if ((hatch & upright) != 0) {
    each(box.width, pitch,
         [&](double at) { path.add("M{} {}v{}", box.x + at, box.y, box.height); });
  }
  each(box.width + box.height, pitch * 1.4, [&](double at) {
    // The points whose distances from a corner, along x and along y, add up to `at`.
    const double x = std::max(0.0, at - box.height);
    const double y = at - x;
    const double run = std::min(at, box.width) - x;
    if ((hatch & rising) != 0) path.add("M{} {}l{} {}", box.x + x, box.y + y, run, -run);
    if ((hatch & falling) != 0)
      path.add("M{} {}l{} {}", box.x + x, box.y + box.height - y, run, run);
  });
  return path;
}

}  // namespace

std::string heat(double level) {
  constexpr std::array<std::array<double, 3>, 3> ramp = {
      {{253, 216, 124}, {240, 120, 40}, {140, 14, 48}}};
  const std::size_t low = level < 0.5 ? 0 : 1;
  const double along = 2 * level - static_cast<double>(low);
  std::string colour = "#";
  for (std::size_t channel = 0; channel < 3; ++channel) {
    colour += fmt::format(
        "{:02x}", std::lround(std::lerp(ramp[low][channel], ramp[low + 1][channel], along)));
  }
  return colour;
}

LegendEntry series_key(std::string name, std::size_t index, LegendEntry::Kind kind) {
  constexpr std::array colours = {"#2563c9", "#d9620f", "#12916b", "#c2327c", "#7a52cc", "#a67c00",
                                  "#0e8fb3", "#c92a2a", "#5c8a16", "#8a5a3c", "#243b8f", "#6b7787"};
  return {std::move(name), colours[index % colours.size()], index, kind};
}

LegendEntry activity_key(std::string_view activity) {
  const std::string name(activity);
  if (activity == "computing") return {name, "#0b6b4f", 0};
  if (activity == "copying") return {name, "#4f8be8", 1};
  if (activity == "waiting") return {name, "#d3dae4", 0};
  return {name, "#7a52cc", 3};
}

void Canvas::label(double x, double y, Anchor anchor, std::string_view text,
                   std::string_view colour) {
  constexpr std::array anchors = {"start", "middle", "end"};
  add("<text x='{}' y='{}' text-anchor='{}' fill='{}' pointer-events='none'>{}</text>\n", x, y + 4,
      anchors[static_cast<std::size_t>(anchor)], colour, text);
}

void Canvas::label(double x, double y, Anchor anchor, const std::vector<std::string>& lines,
                   std::string_view colour) {
  y -= (height_of(lines) + line_height) / 2;
  for (const std::string& text : lines) label(x, y += line_height, anchor, text, colour);
}

void Canvas::line(const LegendEntry& key, const Markup& points, double thickness) {
  constexpr std::array dashes = {"none", "8 3", "2 3"};
  add("<polyline points='{}' fill='none' stroke='{}' stroke-width='{}' stroke-linejoin='round' "
      "stroke-dasharray='{}'/>\n",
      points, key.colour, thickness,
      key.kind == LegendEntry::Kind::guide ? "5 4" : dashes[key.pattern % dashes.size()]);
}

void Canvas::marker(const LegendEntry& key, double x, double y) {
  if (key.kind != LegendEntry::Kind::line) return;
  // Circle, square, triangle, diamond and inverted triangle: first filled, and then hollow.
  constexpr std::array shapes = {"m-3.3 0a3.3 3.3 0 1 0 6.6 0a3.3 3.3 0 1 0-6.6 0z",
                                 "m-3-3h6v6h-6z", "m0-4.2l3.8 6.8h-7.6z",
                                 "m0-4.2l4.2 4.2-4.2 4.2-4.2-4.2z", "m0 4.2l3.8-6.8h-7.6z"};
  const bool hollow = key.pattern / shapes.size() % 2 == 1;
  add("<path class='marker' d='M{} {}{}' fill='{}' stroke='{}' stroke-width='1.2'/>", x, y,
      shapes[key.pattern % shapes.size()], hollow ? "#fff" : key.colour, key.colour);
}

void Canvas::area(const LegendEntry& key, const Box& box) {
  constexpr std::array<unsigned, 8> hatches = {0,       rising,  level,           rising | falling,
                                               upright, falling, level | upright, rising | level};
  add("<rect x='{}' y='{}' width='{}' height='{}' fill='{}'/>", box.x, box.y, box.width, box.height,
      key.colour);
  const unsigned hatch = hatches[key.pattern % hatches.size()];
  if (hatch == 0 || box.width < 6) return;
  add("<path d='{}' stroke='#fff' stroke-opacity='.75' fill='none'/>", hatching(hatch, box));
}

double Canvas::legend(double y, const std::vector<LegendEntry>& entries) {
  constexpr double gap = 16;
  double x = margin;
  double row_height = 0;
  std::set<std::string_view> drawn;
  for (const LegendEntry& entry : entries) {
    if (!drawn.insert(entry.name).second) continue;
    const double sample = entry.kind == LegendEntry::Kind::area ? 18 : 34;
    const std::vector<std::string> lines = wrap(entry.name, text_room - sample - 6);
    const double entry_width = sample + 6 + width_of(lines);
    const double height = height_of(lines) + 6;
    if (x > margin && x + entry_width > width - margin) {
      x = margin;
      y += std::exchange(row_height, 0);
    }
    const double centre = y + height / 2;
    add("<g data-series='{}'><rect x='{}' y='{}' width='{}' height='{}' fill='#fff'/>", entry.name,
        x, y, entry_width, height);
    if (entry.kind == LegendEntry::Kind::area) {
      area(entry, {x, centre - 7, sample, 14});
    } else {
      line(entry, Markup().add("{},{} {},{}", x, centre, x + sample, centre), 1.7);
      marker(entry, x + sample / 2, centre);
    }
    label(x + sample + 6, centre, Anchor::start, lines, ink);
    add("</g>");
    x += entry_width + gap;
    row_height = std::max(row_height, height);
  }
  return y + row_height;
}

double Canvas::heat_legend(double y, std::string_view name, std::string_view low,
                           std::string_view high) {
  constexpr int steps = 20;
  constexpr double step = 8;
  const double left = margin + text_width(name) + text_width(low) + 22;
  label(margin, y + 6, Anchor::start, name, ink);
  label(left - 6, y + 6, Anchor::end, low);
  for (int index = 0; index < steps; ++index) {
    add("<rect x='{}' y='{}' width='{}' height='12' fill='{}'/>", left + index * step, y,
        step + 0.5, heat(index / (steps - 1.0)));
  }
  label(left + steps * step + 6, y + 6, Anchor::start, high);
  return y + 20;
}

Markup Canvas::finish(const Heading& heading, double bottom) const {
  constexpr double bold_size = 18.5;  // Letters of 16 pixels are so wide when they are bold.
  Markup words;
  double y = 10;
  for (const std::string& text : wrap(heading.title, text_room, bold_size)) {
    words.add("<text x='{}' y='{}' font-size='16' font-weight='600' fill='{}'>{}</text>\n", margin,
              y += 20, ink, text);
  }
  y += 4;
  for (const std::string& text : wrap(heading.subtitle, text_room)) {
    words.add("<text x='{}' y='{}' fill='{}'>{}</text>\n", margin, y += line_height, faint_ink,
              text);
  }
  const double shift = y + 19 - top;
  return Markup().add(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "role='img' aria-label='{2}' font-size='{3}' "
      "font-family='Helvetica,Arial,Liberation Sans,sans-serif'>\n"
      "<rect width='{0}' height='{1}' rx='10' fill='#fff'/>\n"
      "{4}<g transform='translate(0 {5})'>{6}</g></svg>\n",
      width, bottom + shift + margin * 0.75, heading.title, font_size, words, shift,
      static_cast<const Markup&>(*this));
}

}  // namespace tilecast::bench
