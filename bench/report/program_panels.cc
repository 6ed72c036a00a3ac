// The panels of a program's scaling study.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bench/report/panels.hpp"
#include "bench/results/profile.hpp"
#include "bench/results/speedup.hpp"
#include "bench/results/wording.hpp"

namespace tilecast::bench {
namespace {

using Mark = ChartSeries::Mark;
using Unit = Quantity::Unit;

constexpr DimensionRange along_cores = {cores_dimension, cores_dimension + 1};
/// As many as there are hatchings.
constexpr std::size_t most_parts = 8;

/// `value_at` takes a number of cores.
ChartSeries ideal_line(const Axis& cores, std::size_t first, std::size_t last,
                       const Quantity& quantity, const std::function<double(double)>& value_at) {
  ChartSeries line{{"ideal", guide_colour, 0, LegendEntry::Kind::guide}};
  for (std::size_t stop = first; stop <= last; ++stop) {
    const double value = value_at(cores.stops[stop].number.value());
    line.marks.push_back({stop, value, 0, "ideal: " + quantity.spell(value)});
  }
  return line;
}

/// Each series has an ideal of its own, which begins at its first mark.
Markup time_chart(const Study& study, const Slice& slice, bool weak) {
  const Dimension cores = part_of(study.dimensions()[cores_dimension], slice.rows);
  std::vector<ChartSeries> lines = time_lines(study, slice, cores);
  for (std::size_t index = 0, count = lines.size(); index < count; ++index) {
    const Mark first = lines[index].marks.front();
    const double fewest = cores.axis.stops[first.stop].number.value();
    lines.push_back(ideal_line(cores.axis, first.stop, lines[index].marks.back().stop,
                               study.time(true),
                               [&](double at) { return first.value * (weak ? 1 : fewest / at); }));
  }
  return line_chart(study.heading(weak ? "weak scaling" : "strong scaling", slice), cores.axis,
                    study.time(true), lines);
}

Markup gain_chart(const Study& study, Slice slice, const Quantity& quantity,
                  const std::function<double(std::size_t)>& value_of,
                  const std::function<double(double)>& ideal_at) {
  const Dimension cores = part_of(study.dimensions()[cores_dimension], slice.rows);
  std::vector<ChartSeries> lines = lines_of(study, slice, cores, [&](std::size_t row) {
    return Mark{0, value_of(row), 0,
                fmt::format("{}: {}\n{}", study.key_of(row).name, quantity.spell(value_of(row)),
                            cores_of(study.rows()[row]))};
  });
  const bool one_base = std::all_of(
      lines.begin(), lines.end(), [](const ChartSeries& line) { return line.marks[0].stop == 0; });
  slice.phrases.push_back((one_base ? cores.phrases.front() : "each curve's first point") +
                          " taken as ideal");
  lines.push_back(ideal_line(cores.axis, 0, cores.axis.stops.size() - 1, quantity, ideal_at));
  return line_chart(study.heading(quantity.name, slice), cores.axis, quantity, lines);
}

bool is_remainder(const std::string& part) {
  return part == outside_calls || part == outside_regions;
}

/// The keys of the parts that take the largest share anywhere, in that order. A part then looks the
/// same in every chart of the study.
std::vector<LegendEntry> keys_of_parts(const Study& study, Amounts Breakdown::* parts) {
  Amounts largest;
  for (const Row& row : study.rows()) {
    const double whole = sum_of(row.breakdown.*parts);
    for (const auto& [name, time] : row.breakdown.*parts) {
      if (time > 0) largest[name] = std::max(largest[name], time / whole);
    }
  }
  std::vector<LegendEntry> keys;
  if (parts == &Breakdown::activities) {
    for (const char* name : {"computing", "copying", "waiting", "interrupted"}) {
      if (largest.contains(name)) keys.push_back(activity_key(name));
    }
    return keys;
  }
  largest.erase(other_parts);
  std::vector<std::pair<std::string, double>> order(largest.begin(), largest.end());
  std::stable_sort(order.begin(), order.end(), [](const auto& a, const auto& b) {
    return std::pair(is_remainder(a.first), a.second) > std::pair(is_remainder(b.first), b.second);
  });
  order.resize(std::min(order.size(), most_parts));
  for (const auto& [name, share] : order) {
    keys.push_back(series_key(name, keys.size(), LegendEntry::Kind::area));
  }
  return keys;
}

Markup breakdown_chart(const Study& study, const Slice& slice, const std::string& title,
                       Amounts Breakdown::* parts, const std::vector<LegendEntry>& keys) {
  const Quantity share{"share of the cores' time", Unit::share};
  const Dimension cores = part_of(study.dimensions()[cores_dimension], slice.rows);
  std::vector<ChartSeries> series;
  for (const LegendEntry& key : keys) series.push_back({key});
  series.push_back({{other_parts, "#d3dae4"}});
  for (std::size_t index = 0; index < slice.rows.size(); ++index) {
    const Row& row = study.rows()[slice.rows[index]];
    std::vector<double> times(series.size());
    for (const auto& [name, time] : row.breakdown.*parts) {
      const auto key =
          std::find_if(keys.begin(), keys.end(),
                       [&name = name](const LegendEntry& one) { return one.name == name; });
      times[static_cast<std::size_t>(key - keys.begin())] += time;
    }
    const double whole = sum_of(row.breakdown.*parts);
    for (std::size_t part = 0; part < series.size(); ++part) {
      if (times[part] == 0) continue;
      series[part].marks.push_back(
          {cores.stop_of[index], times[part] / whole, 0,
           fmt::format("{}: {}\n{} on each of {}", series[part].key.name,
                       share.spell(times[part] / whole), spell_time(times[part] / row.point.cores),
                       cores_of(row))});
    }
  }
  std::erase_if(series, [](const ChartSeries& one) { return one.marks.empty(); });
  return column_chart(study.heading(title, slice), cores.axis, share, series);
}

Markup figure_chart(const Study& study, const Slice& slice, const Dimension& whole,
                    const std::string& name) {
  const auto value_of = [&](std::size_t row) { return study.rows()[row].figures.at(name); };
  const auto [least, most] =
      std::minmax_element(slice.rows.begin(), slice.rows.end(),
                          [&](auto a, auto b) { return value_of(a) < value_of(b); });
  const bool wide = value_of(*least) > 0 && value_of(*most) > 30 * value_of(*least);
  const Dimension along = part_of(whole, slice.rows);
  return line_chart(study.heading(name + " against " + along.axis.name, slice), along.axis,
                    {name, Unit::number, wide}, lines_of(study, slice, along, [&](std::size_t row) {
                      return Mark{0, value_of(row), 0,
                                  fmt::format("{}: {:.7g}", study.key_of(row).name, value_of(row))};
                    }));
}

}  // namespace

void add_scaling_panels(const Study& study, Section& section, Scaling scaling) {
  const bool weak = scales_weakly(study.rows().front().point, scaling);
  Slicing slicing = study.slice_all_series(along_cores);
  study.add_panel(section, "cores", slicing,
                  [&](const Slice& slice) { return time_chart(study, slice, weak); });

  const std::vector<std::optional<Speedup>> speedups = speedups_of(study.rows(), scaling);
  slicing.keep_rows([&](std::size_t row) { return speedups[row].has_value(); });
  study.add_panel(section, "speed-up", slicing, [&](const Slice& slice) {
    return gain_chart(
        study, slice, {weak ? "scaled speed-up" : "speed-up", Unit::number, true},
        [&](std::size_t row) { return speedups[row]->factor; }, [](double cores) { return cores; });
  });
  study.add_panel(section, "efficiency", slicing, [&](const Slice& slice) {
    return gain_chart(
        study, slice, {weak ? "weak-scaling efficiency" : "parallel efficiency", Unit::share},
        [&](std::size_t row) { return speedups[row]->efficiency; }, [](double) { return 1.0; });
  });
}

void add_breakdown_panels(const Study& study, Section& section) {
  const Slicing all = study.slice_each_series({cores_dimension});
  const auto add = [&](const char* topic, Amounts Breakdown::* parts, const std::string& title) {
    Slicing slicing = all;
    slicing.keep_rows(
        [&](std::size_t row) { return sum_of(study.rows()[row].breakdown.*parts) > 0; });
    const std::vector<LegendEntry> keys = keys_of_parts(study, parts);
    study.add_panel(section, topic, std::move(slicing), [&](const Slice& slice) {
      return breakdown_chart(study, slice, title, parts, keys);
    });
  };
  const std::string job =
      study.rows().front().point.region.empty() ? "time" : "the whole job's time";
  add("activities", &Breakdown::activities, study.time(false).name + " by activity");
  add("regions", &Breakdown::regions, job + " by region");
  add("calls", &Breakdown::sites, job + " by call");
}

void add_figure_panels(const Study& study, Section& section) {
  const std::vector<Dimension>& all = study.dimensions();
  const auto along = std::find_if(all.begin(), all.end(), std::mem_fn(&Dimension::varies));
  if (along == all.end()) return;
  const auto index = static_cast<std::size_t>(along - all.begin());
  for (const std::string& name : figure_names(study.rows())) {
    Slicing slicing = study.slice_all_series({index, index + 1});
    slicing.keep_rows([&](std::size_t row) { return study.rows()[row].figures.contains(name); });
    study.add_panel(section, "figure " + name, std::move(slicing),
                    [&](const Slice& slice) { return figure_chart(study, slice, *along, name); });
  }
}

}  // namespace tilecast::bench
