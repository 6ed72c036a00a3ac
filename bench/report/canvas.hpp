// What all charts share: their width, their heading, their legend and their colours. Each is a
// whole SVG document, so that it looks the same in the page and saved from it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bench/report/markup.hpp"

namespace tilecast::bench {

inline constexpr std::string_view ink = "#1c2430";
inline constexpr std::string_view faint_ink = "#667085";
inline constexpr std::string_view rule_colour = "#e4e7ec";

/// Twelve that are easy to tell apart; then they repeat.
std::string_view series_colour(std::size_t index);

/// Cut to at most so many characters, with an ellipsis.
std::string shorten(std::string_view text, std::size_t characters);

struct Heading {
  std::string title;
  std::string subtitle;
};

struct LegendEntry {
  std::string name;
  std::string_view colour;
};

class Canvas : public Markup {
 public:
  static constexpr double width = 660;
  static constexpr double margin = 20;
  static constexpr double top = 68;  ///< Below the heading.

  enum class Anchor : std::uint8_t { start, middle, end };

  /// `y` is the middle of the letters.
  void label(double x, double y, Anchor anchor, std::string_view text,
             std::string_view colour = faint_ink);

  /// Draws it from `y` down, and returns where it ends. Pointing at an entry in the page picks out
  /// the elements whose `data-series` is its name.
  double legend(double y, const std::vector<LegendEntry>& entries);

  /// The document, which ends a margin below `bottom`.
  [[nodiscard]] Markup finish(const Heading& heading, double bottom) const;
};

}  // namespace tilecast::bench
