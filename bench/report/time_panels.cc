// The panels that show times, for an operation or a program.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bench/report/maps.hpp"
#include "bench/report/panels.hpp"
#include "bench/results/wording.hpp"

namespace tilecast::bench {
namespace {

using Mark = ChartSeries::Mark;
using Role = ChartSeries::Role;

/// More curves cannot be told apart, and the heat map has their figures.
constexpr std::size_t most_curves = 12;
/// Pairs are made of so many dimensions, since their number grows with the square.
constexpr std::size_t most_paired = 4;

Mark time_mark(const Study& study, std::size_t index) {
  const Row& row = study.rows()[index];
  std::string tip = fmt::format("{}: {}", study.key_of(index).name, spell_time(row.time_us));
  if (row.stddev_us > 0) tip += " ± " + spell_time(row.stddev_us);
  tip += '\n' + cores_of(row);
  const Dimension& sizes = study.dimensions()[size_dimension];
  if (const std::string& size = sizes.phrases[sizes.stop_of[index]]; !size.empty())
    tip += ", " + size;
  if (row.bound_us > 0.0) tip += fmt::format("\n{:.2f} × the bound", row.time_us / *row.bound_us);
  if (!row.chosen.empty() && row.chosen != row.point.algorithm) tip += "\nran as " + row.chosen;
  if (row.oversubscribed) tip += "\ncores outnumber CPUs";
  return {0, row.time_us, row.stddev_us, tip};
}

void sort_marks(ChartSeries& series) {
  std::stable_sort(series.marks.begin(), series.marks.end(),
                   [](const Mark& a, const Mark& b) { return a.stop < b.stop; });
}

Markup curves_chart(const Study& study, const Slice& slice, const Dimension& along,
                    const Dimension& by) {
  std::vector<ChartSeries> curves;
  for (std::size_t stop = 0; stop < by.phrases.size(); ++stop) {
    const std::string& phrase = by.phrases[stop];
    const std::string name =
        phrase.empty() ? by.axis.name + ": " + by.axis.stops[stop].label : phrase;
    curves.push_back({series_key(name, stop, LegendEntry::Kind::line)});
  }
  for (std::size_t index = 0; index < slice.rows.size(); ++index) {
    ChartSeries& curve = curves[by.stop_of[index]];
    curve.marks.push_back(time_mark(study, slice.rows[index]));
    curve.marks.back().stop = along.stop_of[index];
  }
  std::for_each(curves.begin(), curves.end(), sort_marks);
  return line_chart(
      study.heading("time against " + along.axis.name + ", by " + by.axis.name, slice), along.axis,
      study.time(true), curves);
}

Markup time_map(const Study& study, const Slice& slice, const Dimension& columns,
                const Dimension& rows) {
  std::vector<MapCell> cells;
  for (std::size_t index = 0; index < slice.rows.size(); ++index) {
    const Mark mark = time_mark(study, slice.rows[index]);
    cells.push_back({columns.stop_of[index], rows.stop_of[index], mark.value, mark.tip});
  }
  return heat_map(study.heading("time by " + columns.axis.name + " and " + rows.axis.name, slice),
                  columns.axis, rows.axis, study.time(true), cells);
}

/// The dimension with more stops is horizontal.
void add_pair(const Study& study, Section& section, std::size_t first, std::size_t second) {
  const std::vector<Dimension>& all = study.dimensions();
  if (all[first].axis.stops.size() < all[second].axis.stops.size()) std::swap(first, second);
  Slicing slicing = study.slice_each_series({first, second});
  std::erase_if(slicing.groups, [&](const std::vector<std::size_t>& rows) {
    return !study.varies(first, rows) || !study.varies(second, rows);
  });
  const std::string pair = all[first].axis.name + " by " + all[second].axis.name;
  const auto add = [&](const std::string& topic, const auto& draw) {
    study.add_panel(section, topic, slicing, [&](const Slice& slice) {
      return draw(study, slice, part_of(all[first], slice.rows), part_of(all[second], slice.rows));
    });
  };
  if (all[second].axis.stops.size() <= most_curves) add("curves " + pair, curves_chart);
  add("map " + pair, time_map);
}

/// `auto` cannot win, since it runs one of the others. Where it is alone, its choice is shown.
Markup winners_map(const Study& study, const Slice& slice,
                   std::map<std::string, std::size_t>& choices) {
  std::map<std::pair<std::size_t, std::size_t>, std::vector<std::size_t>> places;
  const Dimension cores = part_of(study.dimensions()[cores_dimension], slice.rows);
  const Dimension sizes = part_of(study.dimensions()[size_dimension], slice.rows);
  for (std::size_t index = 0; index < slice.rows.size(); ++index) {
    places[{cores.stop_of[index], sizes.stop_of[index]}].push_back(slice.rows[index]);
  }
  const auto rank = [&](std::size_t row) {
    return std::pair(study.rows()[row].point.algorithm == automatic, study.rows()[row].time_us);
  };
  std::vector<MapCell> cells;
  bool has_named = false;
  for (auto& [place, rows] : places) {
    std::stable_sort(rows.begin(), rows.end(), [&](auto a, auto b) { return rank(a) < rank(b); });
    const Row& best = study.rows()[rows.front()];
    LegendEntry key = study.key_of(rows.front());
    if (best.point.algorithm == automatic && !best.chosen.empty()) {
      const std::string name = best.chosen.substr(0, best.chosen.find(':'));
      const std::size_t index = choices.emplace(name, choices.size()).first->second;
      key = series_key(name, study.series_count() - 1 + index, key.kind);
    } else {
      has_named = true;
    }
    if (rows.size() > 1 && rank(rows[1]) == rank(rows[0])) key = {"a tie", guide_colour};
    key.kind = LegendEntry::Kind::area;
    std::vector<std::string> lines;
    for (const std::size_t row : rows) {
      lines.push_back(study.key_of(row).name + ": " + spell_time(study.rows()[row].time_us));
    }
    cells.push_back({place.first, place.second, best.time_us, join(lines, "\n"), key});
  }
  return category_map(
      study.heading(has_named ? "which algorithm wins where" : "what auto chose", slice),
      cores.axis, sizes.axis, study.time(false), cells);
}

}  // namespace

std::vector<ChartSeries> lines_of(const Study& study, const Slice& slice, const Dimension& along,
                                  const std::function<Mark(std::size_t)>& mark_of) {
  std::map<std::string_view, ChartSeries> by_name;
  for (std::size_t index = 0; index < slice.rows.size(); ++index) {
    const LegendEntry& key = study.key_of(slice.rows[index]);
    ChartSeries& line = by_name[key.name];
    if (line.marks.empty()) line = {key, key.name == automatic ? Role::stressed : Role::plain};
    line.marks.push_back(mark_of(slice.rows[index]));
    line.marks.back().stop = along.stop_of[index];
  }
  std::vector<ChartSeries> lines;
  for (auto& [name, line] : by_name) sort_marks(lines.emplace_back(std::move(line)));
  return lines;
}

std::vector<ChartSeries> time_lines(const Study& study, const Slice& slice,
                                    const Dimension& along) {
  std::vector<ChartSeries> lines =
      lines_of(study, slice, along, [&](std::size_t row) { return time_mark(study, row); });
  std::map<std::size_t, double> bounds;
  for (std::size_t index = 0; index < slice.rows.size(); ++index) {
    const std::optional<double> bound = study.rows()[slice.rows[index]].bound_us;
    if (bound) bounds[along.stop_of[index]] = *bound;
  }
  if (bounds.empty()) return lines;
  lines.push_back({{"lower bound", guide_colour, 0, LegendEntry::Kind::guide}, Role::bound});
  for (const auto& [stop, bound] : bounds) {
    lines.back().marks.push_back({stop, bound, 0, "lower bound: " + spell_time(bound)});
  }
  return lines;
}

void add_time_panels(const Study& study, Section& section, std::size_t first) {
  for (std::size_t along = first; along < study.dimensions().size(); ++along) {
    const Dimension& whole = study.dimensions()[along];
    study.add_panel(section, whole.axis.name, study.slice_all_series({along, along + 1}),
                    [&](const Slice& slice) {
                      const Dimension part = part_of(whole, slice.rows);
                      return line_chart(study.heading("time against " + part.axis.name, slice),
                                        part.axis, study.time(true),
                                        time_lines(study, slice, part));
                    });
  }
}

void add_pair_panels(const Study& study, Section& section) {
  // The swept keys come last among the dimensions, and first here.
  std::vector<std::size_t> paired;
  for (std::size_t index = study.dimensions().size(); index-- > 0 && paired.size() < most_paired;) {
    if (study.dimensions()[index].varies()) paired.push_back(index);
  }
  for (std::size_t second = 1; second < paired.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      // Of several algorithms, the map of winners shows this pair.
      if (paired[first] == size_dimension && !study.of_program() && study.series_count() > 1)
        continue;
      add_pair(study, section, paired[second], paired[first]);
    }
  }
}

void add_comparison_panels(const Study& study, Section& section) {
  const std::vector<Row>& rows = study.rows();
  bool has_auto = false;
  bool by_algorithm = true;
  std::map<std::string, std::size_t> choices;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    by_algorithm = by_algorithm && study.key_of(row).name == rows[row].point.algorithm;
    has_auto = has_auto || rows[row].point.algorithm == automatic;
  }
  const std::size_t named = study.series_count() - (has_auto ? 1 : 0);
  if (by_algorithm && (named > 1 || (named == 0 && !rows.front().chosen.empty()))) {
    study.add_panel(section, "winners",
                    study.slice_all_series({cores_dimension, size_dimension + 1}),
                    [&](const Slice& slice) { return winners_map(study, slice, choices); });
  }

  Slicing points = study.slice_all_series({});
  if (!section.panels.empty()) {
    std::erase_if(points.groups, [](const auto& group) { return group.size() == 1; });
  }
  study.add_panel(section, "ranking", std::move(points), [&](const Slice& slice) {
    return bar_chart(study.heading("ranking", slice), study.time(false),
                     time_lines(study, slice, part_of(study.dimensions().front(), slice.rows)));
  });
}

}  // namespace tilecast::bench
