// Charts with a cell for each pair of stops. They know nothing of benchmarks.
#pragma once

#include <string>
#include <vector>

#include "bench/report/axes.hpp"

namespace tilecast::bench {

struct MapCell {
  std::size_t column = 0;
  std::size_t row = 0;  ///< From the bottom.
  double value = 0;
  std::string tip;
  LegendEntry key = {};  ///< Only for a `category_map`.
};

/// Each cell shows its key, and its value if there is room.
Markup category_map(const Heading& heading, const Axis& columns, const Axis& rows,
                    const Quantity& quantity, const std::vector<MapCell>& cells);

/// The darker, the larger the value.
Markup heat_map(const Heading& heading, const Axis& columns, const Axis& rows,
                const Quantity& quantity, const std::vector<MapCell>& cells);

}  // namespace tilecast::bench
