// How a program's time compares with the ideal as cores are added.
#pragma once

#include <optional>
#include <vector>

#include "bench/results/results.hpp"

namespace tilecast::bench {

/// The row with the fewest cores counts as ideal: its factor is its number of cores.
struct Speedup {
  double factor = 0;
  double efficiency = 0;  ///< The factor divided by the cores.
};

/// By its arguments, a program scales weakly if they have {cores}.
bool scales_weakly(const Point& point, Scaling scaling);

/// For each row, against those that differ from it only in their cores. None if there are no such
/// rows, if it is no program's, or if a time is zero.
std::vector<std::optional<Speedup>> speedups_of(const std::vector<Row>& rows, Scaling scaling);

}  // namespace tilecast::bench
