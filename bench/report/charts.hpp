// Charts of times. They know nothing of benchmarks.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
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

struct ChartSeries {
  struct Mark {
    std::size_t stop = 0;
    double time_us = 0;
    double stddev_us = 0;
    std::string tip;
  };
  enum class Role : std::uint8_t { plain, stressed, bound };

  LegendEntry key;
  Role role = Role::plain;
  std::vector<Mark> marks;  ///< By stop.
};

/// Time is on a logarithmic scale, so a mark of no time at all is left out.
Markup line_chart(const Heading& heading, const Axis& axis, const std::vector<ChartSeries>& series);

/// One bar for the first mark of each series.
Markup bar_chart(const Heading& heading, std::vector<ChartSeries> series);

struct MapCell {
  std::size_t column = 0;
  std::size_t row = 0;  ///< From the bottom.
  LegendEntry key;
  std::string figure;
  std::string tip;
};

Markup cell_map(const Heading& heading, const Axis& columns, const Axis& rows,
                const std::vector<MapCell>& cells);

}  // namespace tilecast::bench
