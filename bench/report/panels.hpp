// The panels of a study's section. Each function adds those that its rows can fill.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bench/report/charts.hpp"
#include "bench/report/study.hpp"
#include "bench/results/wording.hpp"

namespace tilecast::bench {

/// Such as "48 cores".
inline std::string cores_of(const Row& row) {
  return spell_count(static_cast<std::uint64_t>(row.point.cores), "core");
}

/// A line for each of the slice's series. `along` is the slice's part of a dimension, and `mark_of`
/// gives a row's mark, less its stop.
std::vector<ChartSeries> lines_of(const Study& study, const Slice& slice, const Dimension& along,
                                  const std::function<ChartSeries::Mark(std::size_t)>& mark_of);
/// The lines of the times, and of the lower bound if there is one.
std::vector<ChartSeries> time_lines(const Study& study, const Slice& slice, const Dimension& along);

/// Time against each dimension from `first` on.
void add_time_panels(const Study& study, Section& section, std::size_t first);
/// A family of curves and a heat map for pairs of dimensions.
void add_pair_panels(const Study& study, Section& section);
/// The fastest algorithm at each place, and all series at one.
void add_comparison_panels(const Study& study, Section& section);

/// A program's time, speed-up and efficiency against cores, each with the ideal.
void add_scaling_panels(const Study& study, Section& section, Scaling scaling);
/// Where a program's time goes as cores are added.
void add_breakdown_panels(const Study& study, Section& section);
/// The figures that a program printed.
void add_figure_panels(const Study& study, Section& section);

}  // namespace tilecast::bench
