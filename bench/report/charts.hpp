// Charts of lines, bars and columns. They know nothing of benchmarks.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bench/report/axes.hpp"

namespace tilecast::bench {

struct ChartSeries {
  struct Mark {
    std::size_t stop = 0;
    double value = 0;
    double deviation = 0;
    std::string tip;
  };
  /// The area under a bound is shaded.
  enum class Role : std::uint8_t { plain, stressed, bound };

  LegendEntry key;
  Role role = Role::plain;
  std::vector<Mark> marks = {};  ///< By stop.
};

/// A mark that the quantity's scale cannot show is left out.
Markup line_chart(const Heading& heading, const Axis& axis, const Quantity& quantity,
                  const std::vector<ChartSeries>& series);

/// One bar for the first mark of each series, the shortest first. The scale must be linear.
Markup bar_chart(const Heading& heading, const Quantity& quantity, std::vector<ChartSeries> series);

/// At each stop the series lie on top of each other, the first lowest. The scale must be linear.
Markup column_chart(const Heading& heading, const Axis& axis, const Quantity& quantity,
                    const std::vector<ChartSeries>& series);

}  // namespace tilecast::bench
