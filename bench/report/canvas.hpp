// What all charts share: their width, their heading, their legend, and how a series looks. Each is
// a whole SVG document, so that it looks the same in the page and saved from it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bench/report/markup.hpp"
#include "bench/report/text_layout.hpp"

namespace tilecast::bench {

inline constexpr std::string_view ink = "#1c2430";
inline constexpr std::string_view faint_ink = "#475467";
inline constexpr std::string_view rule_colour = "#e4e7ec";
inline constexpr std::string_view guide_colour = "#7d8899";

/// From pale yellow at 0, through orange, to dark red at 1. It darkens steadily, even in grey.
std::string heat(double level);

struct Heading {
  std::string title;
  std::string subtitle;
};

struct LegendEntry {
  /// A guide, such as a bound, is a dashed line with no markers.
  enum class Kind : std::uint8_t { area, line, guide };

  std::string name;
  std::string_view colour;
  /// Picks a line's marker and dashes, or an area's hatching, so that series differ without colour.
  std::size_t pattern = 0;
  Kind kind = Kind::area;
};

/// The `index`th series of a chart. Twelve colours are easy to tell apart; then they repeat.
LegendEntry series_key(std::string name, std::size_t index, LegendEntry::Kind kind);
/// For one of `Statistics::activities`.
LegendEntry activity_key(std::string_view activity);

struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

class Canvas : public Markup {
 public:
  static constexpr double width = 660;
  static constexpr double margin = 20;
  static constexpr double top = 68;  ///< Below the heading. A long heading moves all of it down.

  enum class Anchor : std::uint8_t { start, middle, end };

  /// `y` is the middle of the letters.
  void label(double x, double y, Anchor anchor, std::string_view text,
             std::string_view colour = faint_ink);
  /// `y` is the middle of all lines.
  void label(double x, double y, Anchor anchor, const std::vector<std::string>& lines,
             std::string_view colour = faint_ink);

  /// `points` is a list of x,y.
  void line(const LegendEntry& key, const Markup& points, double thickness);
  void marker(const LegendEntry& key, double x, double y);
  void area(const LegendEntry& key, const Box& box);

  /// Draws each name once from `y` down, and returns where it ends. Pointing at an entry in the
  /// page picks out the elements whose `data-series` is its name.
  double legend(double y, const std::vector<LegendEntry>& entries);
  /// A bar of `heat` from `y` down, between two labels. Returns where it ends.
  double heat_legend(double y, std::string_view name, std::string_view low, std::string_view high);

  /// The document, which ends a margin below `bottom`.
  [[nodiscard]] Markup finish(const Heading& heading, double bottom) const;
};

}  // namespace tilecast::bench
