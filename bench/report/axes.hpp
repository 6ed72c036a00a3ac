// The two kinds of axis: one with a stop for each value that was measured, and a scale of results.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/report/canvas.hpp"

namespace tilecast::bench {

struct Axis {
  struct Stop {
    std::string label;
    std::optional<double> number;  ///< Unless all stops have one, they are spaced evenly.
  };
  std::string name;
  std::vector<Stop> stops;  ///< In rising order.
};

/// Where the stops of a horizontal axis lie.
struct Placement {
  std::vector<double> positions;
  bool logarithmic = false;
};

/// The name, with a note if its scale is logarithmic.
std::string title_of(const std::string& name, bool logarithmic);

/// The scale is logarithmic unless the stops are about evenly spaced as they are.
Placement place_stops(const Axis& axis, double left, double right);
/// In the middles of equal cells.
Placement place_cells(const Axis& axis, double left, double right);

/// Draws labels and title below `y`, and returns where they end. A stop gets no label where it
/// would collide with another.
double draw_stops(Canvas& canvas, const Axis& axis, const Placement& placement, double y);

/// Draws it upright at the left margin, and returns where it ends on the right.
double draw_vertical_title(Canvas& canvas, const std::string& title, double bottom);

/// What a chart measures.
struct Quantity {
  enum class Unit : std::uint8_t { microseconds, number, share };

  std::string name;
  Unit unit = Unit::microseconds;
  bool logarithmic = false;  ///< Otherwise its scale includes zero.

  [[nodiscard]] std::string spell(double value) const;
  /// A logarithmic scale has no place for zero.
  [[nodiscard]] bool can_show(double value) const;
};

/// It ends on round values.
class Scale {
 public:
  Scale(const Quantity& quantity, const std::vector<double>& values);

  /// From 0 at its start to 1 at its end.
  [[nodiscard]] double share(double value) const;
  [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }

  /// Draws it upright with its title and its rules, and returns where the plot begins.
  double draw(Canvas& canvas, double right, double bottom) const;

 private:
  Quantity quantity_;
  std::vector<double> ticks_;
};

}  // namespace tilecast::bench
