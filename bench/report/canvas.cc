#include "bench/report/canvas.hpp"

#include <array>

namespace tilecast::bench {

std::string_view series_colour(std::size_t index) {
  constexpr std::array colours = {"#2563c9", "#d9620f", "#12916b", "#c2327c", "#7a52cc", "#a67c00",
                                  "#0e8fb3", "#c92a2a", "#5c8a16", "#8a5a3c", "#243b8f", "#6b7787"};
  return colours[index % colours.size()];
}

std::string shorten(std::string_view text, std::size_t characters) {
  std::size_t seen = 0;
  std::size_t cut = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) continue;  // Within a character.
    if (++seen > characters) return std::string(text.substr(0, cut)) + "…";
    cut = at;
  }
  return std::string(text);
}

void Canvas::label(double x, double y, Anchor anchor, std::string_view text,
                   std::string_view colour) {
  constexpr std::array anchors = {"start", "middle", "end"};
  add("<text x='{}' y='{}' text-anchor='{}' fill='{}' pointer-events='none'>{}</text>\n", x, y + 4,
      anchors[static_cast<std::size_t>(anchor)], colour, text);
}

double Canvas::legend(double y, const std::vector<LegendEntry>& entries) {
  constexpr double line_height = 20;
  constexpr double letter_width = 6.9;
  double x = margin;
  for (const LegendEntry& entry : entries) {
    const std::string name = shorten(entry.name, 48);
    const double entry_width = 32 + letter_width * static_cast<double>(name.size());
    if (x > margin && x + entry_width > width) {
      x = margin;
      y += line_height;
    }
    add("<g data-series='{}'><rect x='{}' y='{}' width='{}' height='{}' fill='#fff'/>"
        "<rect x='{}' y='{}' width='12' height='12' rx='3' fill='{}'/>",
        entry.name, x, y, entry_width, line_height, x, y + 4, entry.colour);
    label(x + 17, y + 10, Anchor::start, name, ink);
    add("</g>");
    x += entry_width;
  }
  return y + line_height;
}

Markup Canvas::finish(const Heading& heading, double bottom) const {
  return Markup().add(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "role='img' aria-label='{2}' font-size='12' "
      "font-family='system-ui,Segoe UI,Helvetica,Liberation Sans,Arial,sans-serif'>\n"
      "<rect width='{0}' height='{1}' rx='10' fill='#fff'/>\n"
      "<text x='{3}' y='30' font-size='16' font-weight='600' fill='{4}'>{5}</text>\n"
      "<text x='{3}' y='49' fill='{6}'>{7}</text>\n{8}</svg>\n",
      width, bottom + margin * 0.75, heading.title, margin, ink, shorten(heading.title, 66),
      faint_ink, shorten(heading.subtitle, 100), static_cast<const Markup&>(*this));
}

}  // namespace tilecast::bench
