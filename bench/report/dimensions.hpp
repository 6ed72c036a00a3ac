// The dimensions along which rows differ: cores, size, swept keys and so on.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "bench/report/axes.hpp"
#include "bench/results/results.hpp"

namespace tilecast::bench {

struct Dimension {
  Axis axis;
  std::vector<std::string> phrases;  ///< By stop, such as "48 cores".
  std::vector<std::size_t> stop_of;  ///< By row.

  [[nodiscard]] bool varies() const { return axis.stops.size() > 1; }
};

inline constexpr std::size_t cores_dimension = 0;
inline constexpr std::size_t size_dimension = 1;

/// Of the rows of one operation or program. Throws std::invalid_argument if they have more keys
/// than any chip.
std::vector<Dimension> dimensions_of(const std::vector<Row>& rows);

/// The dimension as some of the rows have it, which are then numbered from 0. A chart shows only
/// its own stops, so that its size depends on its own rows alone.
Dimension part_of(const Dimension& whole, const std::vector<std::size_t>& rows);

}  // namespace tilecast::bench
