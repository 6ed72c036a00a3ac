// Turns rows into charts. A study is the rows that differ only in their algorithm and along some
// dimensions: cores, size, swept keys. Each dimension gets charts of time against it, one for each
// combination of the others.
#include <fmt/format.h>
#include <algorithm>
#include <charconv>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <stdexcept>

#include "base/text/size.hpp"
#include "bench/report/charts.hpp"
#include "bench/report/grouping.hpp"
#include "bench/report/report.hpp"
#include "bench/results/wording.hpp"

namespace tilecast::bench {
namespace {

constexpr std::string_view automatic = "auto";
/// More than a menu can offer. A large sweep has a ranking for nearly every other row.
constexpr std::size_t most_figures = 1000;
/// Each key is a dimension, in which every row has a place.
constexpr std::size_t most_keys = 100;

struct Dimension {
  Axis axis;
  std::vector<std::string> phrases;  ///< By stop, such as "48 cores".
  std::vector<std::size_t> stop_of;  ///< By row.
};

std::optional<double> number_in(const std::string& text) {
  if (const auto size = base::parse_size(text)) return static_cast<double>(*size);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool plain = error == std::errc{} && *end == '\0' && number >= 0 && number < 1e20;
  return plain ? std::optional(number) : std::nullopt;
}

/// `label_of` gives a point's value as a user would write it.
Dimension make_dimension(const std::vector<Row>& rows, const std::string& name,
                         const std::function<std::string(const Point&)>& label_of,
                         const std::function<std::string(const std::string&)>& phrase_of) {
  // Texts sort by length first, which puts "8x8" before "16x16".
  const auto key_of = [&](const Row& row) {
    const std::string label = label_of(row.point);
    return std::tuple(number_in(label), label.size(), label);
  };
  std::map<decltype(key_of(rows.front())), std::size_t> stops;
  for (const Row& row : rows) stops[key_of(row)];
  Dimension dimension{{name, {}}, {}, {}};
  for (auto& [key, index] : stops) {
    index = dimension.phrases.size();
    dimension.axis.stops.push_back({std::get<2>(key), std::get<0>(key)});
    dimension.phrases.push_back(phrase_of(std::get<2>(key)));
  }
  for (const Row& row : rows) dimension.stop_of.push_back(stops[key_of(row)]);
  return dimension;
}

/// The dimension as some of the rows have it, without phrases. A figure shows only its own stops,
/// so that its size depends on its own rows alone.
Dimension part_of(const Dimension& whole, const std::vector<std::size_t>& rows) {
  std::map<std::size_t, std::size_t> renumbered;
  for (const std::size_t row : rows) renumbered[whole.stop_of[row]];
  Dimension part{{whole.axis.name, {}}, {}, {}};
  for (auto& [stop, index] : renumbered) {
    index = part.axis.stops.size();
    part.axis.stops.push_back(whole.axis.stops[stop]);
  }
  for (const std::size_t row : rows) part.stop_of.push_back(renumbered[whole.stop_of[row]]);
  return part;
}

/// Cores first, then size, then the rest.
std::vector<Dimension> dimensions_of(const std::vector<Row>& rows) {
  std::vector dimensions = {
      make_dimension(
          rows, "cores", [](const Point& point) { return std::to_string(point.cores); },
          [](const std::string& label) { return label + (label == "1" ? " core" : " cores"); }),
      make_dimension(
          rows, "size", [](const Point& point) { return spell_bytes(point.bytes); },
          [](const std::string& label) { return label == "0 B" ? "" : label; }),
      make_dimension(
          rows, "progress", [](const Point& point) { return point.progress; },
          [](const std::string& label) {
            return label == "core" ? "" : "progress on the " + label;
          }),
  };
  std::set<std::string> keys;
  for (const Row& row : rows) {
    for (const auto& [key, value] : row.point.settings) keys.insert(key);
  }
  if (keys.size() > most_keys) {
    throw std::invalid_argument(
        fmt::format(R"(the "settings" of {} have {} different keys, and a report takes {})",
                    shorten(rows.front().point.op, 32), keys.size(), most_keys));
  }
  for (const std::string& key : keys) {
    const auto value_of = [&](const Point& point) {
      return point.settings.contains(key) ? point.settings.at(key) : "default";
    };
    dimensions.push_back(make_dimension(rows, key, value_of, [&](const std::string& label) {
      return fmt::format("{}={}", key, label);
    }));
  }
  return dimensions;
}

std::vector<Grouping::Column> stops_of(const std::vector<Dimension>& dimensions) {
  std::vector<Grouping::Column> columns;
  for (const Dimension& dimension : dimensions) columns.emplace_back(dimension.stop_of);
  return columns;
}

std::string name_in(const std::string& spec) { return spec.substr(0, spec.find(':')); }

std::string tip_for(const Row& row) {
  std::string tip = fmt::format("{}: {}", row.point.algorithm, spell_time(row.time_us));
  if (row.stddev_us > 0) tip += " ± " + spell_time(row.stddev_us);
  tip += fmt::format("\n{}, {}", spell_count(static_cast<std::uint64_t>(row.point.cores), "core"),
                     spell_bytes(row.point.bytes));
  if (row.bound_us > 0.0) tip += fmt::format("\n{:.2f} × the bound", row.time_us / *row.bound_us);
  if (!row.chosen.empty() && row.chosen != row.point.algorithm) tip += "\nran as " + row.chosen;
  if (row.oversubscribed) tip += "\ncores outnumber CPUs";
  return tip;
}

class Study {
 public:
  Study(std::vector<Row> rows, const std::string& host)
      : rows_(std::move(rows)),
        dimensions_(dimensions_of(rows_)),
        grouping_(stops_of(dimensions_)) {
    const Point& point = rows_.front().point;
    subject_ = point.op == program_op ? point.program : point.op;
    where_ = point.chip.empty() ? "natively" : "on " + point.chip;
    const auto note = [&](bool holds, const std::string& fact) {
      if (holds) facts_.push_back(fact);
    };
    note(true, point.chip.empty() ? host : "emulated " + point.chip);
    note(!point.type.empty(), "sums of " + point.type);
    note(point.cold, "cold buffers");
    note(point.burst > 1, fmt::format("bursts of {}", point.burst));
    note(!point.tiles.empty(), "tiles " + point.tiles);
    note(!point.noise.empty(), fmt::format("noise {}, seed {}", point.noise, point.seed));
    note(!point.noise.empty(), fmt::format("mean of {}", point.repetitions));
    note(std::any_of(rows_.begin(), rows_.end(), [](const Row& row) { return row.oversubscribed; }),
         "some rows have more cores than CPUs");
    for (const Row& row : rows_) key_for(row.point.algorithm);
  }

  Section section() {
    Section section{subject_ + ' ' + where_, facts_, {}, to_table(rows_)};
    for (std::size_t along = 0; along < dimensions_.size(); ++along) {
      add_panel(section, dimensions_[along].axis.name, {along, along + 1}, [&](const Slice& slice) {
        const Dimension part = part_of(dimensions_[along], slice.rows);
        return line_chart(heading("time against " + part.axis.name, slice), part.axis,
                          series_of(slice, part));
      });
    }
    const bool has_choice = colours_.size() > 1 || (colours_.empty() && !rows_[0].chosen.empty());
    if (has_choice) {
      add_panel(section, "winners", {0, 2}, [&](const Slice& slice) { return winners(slice); });
    }
    add_panel(section, "ranking", {}, [&](const Slice& slice) {
      return bar_chart(heading("ranking", slice),
                       series_of(slice, part_of(dimensions_[0], slice.rows)));
    });
    return section;
  }

 private:
  /// The rows of one figure, and the words for what they have in common.
  struct Slice {
    std::vector<std::size_t> rows;
    std::vector<std::string> phrases;
  };

  /// One figure for each combination of the dimensions outside `free`, unless the rows there all
  /// lie at one place. If there are too many, those drawn are evenly spaced.
  void add_panel(Section& section, const std::string& topic, DimensionRange free,
                 const std::function<Markup(const Slice&)>& draw) const {
    const auto varying = std::span(dimensions_).subspan(free.first, free.end - free.first);
    const auto varies = [](const Dimension& one) { return one.axis.stops.size() > 1; };
    if (!varying.empty() && std::none_of(varying.begin(), varying.end(), varies)) return;
    Groups groups = grouping_.groups_outside(free);
    std::erase_if(groups, [&](const std::vector<std::size_t>& rows) {
      if (varying.empty()) return rows.size() == 1 && !section.panels.empty();
      return std::all_of(varying.begin(), varying.end(), [&](const Dimension& one) {
        return std::all_of(rows.begin(), rows.end(), [&](std::size_t row) {
          return one.stop_of[row] == one.stop_of[rows.front()];
        });
      });
    });
    if (groups.empty()) return;

    const std::size_t drawn = std::min(groups.size(), most_figures);
    Panel panel{topic, {}, groups.size() - drawn};
    for (std::size_t figure = 1; figure <= drawn; ++figure) {
      Slice slice{std::move(groups[figure * groups.size() / drawn - 1]), {}};
      for (std::size_t index = 0; index < dimensions_.size(); ++index) {
        const Dimension& dimension = dimensions_[index];
        const std::string& phrase = dimension.phrases[dimension.stop_of[slice.rows.front()]];
        if ((index < free.first || index >= free.end) && !phrase.empty())
          slice.phrases.push_back(phrase);
      }
      panel.figures.push_back({join(slice.phrases, ", "), draw(slice)});
    }
    section.panels.push_back(std::move(panel));
  }

  [[nodiscard]] Heading heading(const std::string& topic, const Slice& slice) const {
    std::vector<std::string> words = slice.phrases;
    words.insert(words.end(), facts_.begin(), facts_.end());
    return {shorten(subject_, 32) + ": " + topic, join(words, " · ")};
  }

  /// An algorithm has one colour throughout the study.
  LegendEntry key_for(const std::string& algorithm) {
    if (algorithm == automatic) return {algorithm, ink};
    return {algorithm, series_colour(colours_.emplace(algorithm, colours_.size()).first->second)};
  }

  /// `along` is the slice's part of a dimension.
  std::vector<ChartSeries> series_of(const Slice& slice, const Dimension& along) {
    std::map<std::string, std::map<std::size_t, ChartSeries::Mark>> times;
    std::map<std::size_t, ChartSeries::Mark> bounds;
    for (std::size_t index = 0; index < slice.rows.size(); ++index) {
      const Row& row = rows_[slice.rows[index]];
      const std::size_t stop = along.stop_of[index];
      times[row.point.algorithm][stop] = {stop, row.time_us, row.stddev_us, tip_for(row)};
      if (!row.bound_us) continue;
      bounds[stop] = {stop, *row.bound_us, 0, "lower bound: " + spell_time(*row.bound_us)};
    }
    std::vector<ChartSeries> all;
    const auto add = [&](LegendEntry key, ChartSeries::Role role, const auto& marks) {
      ChartSeries& series = all.emplace_back(ChartSeries{std::move(key), role, {}});
      for (const auto& [stop, mark] : marks) series.marks.push_back(mark);
    };
    for (const auto& [name, marks] : times) {
      add(key_for(name), name == automatic ? ChartSeries::Role::stressed : ChartSeries::Role::plain,
          marks);
    }
    if (!bounds.empty()) add({"lower bound", "#98a2b3"}, ChartSeries::Role::bound, bounds);
    return all;
  }

  /// `auto` cannot win, since it runs one of the others. Where it is alone, its choice is shown.
  Markup winners(const Slice& slice) {
    std::map<std::pair<std::size_t, std::size_t>, std::vector<const Row*>> places;
    const Dimension cores = part_of(dimensions_[0], slice.rows);
    const Dimension sizes = part_of(dimensions_[1], slice.rows);
    for (std::size_t index = 0; index < slice.rows.size(); ++index) {
      places[{cores.stop_of[index], sizes.stop_of[index]}].push_back(&rows_[slice.rows[index]]);
    }
    std::vector<MapCell> cells;
    bool has_named = false;
    for (auto& [place, rows] : places) {
      const auto rank = [](const Row* row) {
        return std::pair(row->point.algorithm == automatic, row->time_us);
      };
      std::stable_sort(rows.begin(), rows.end(),
                       [&](auto* a, auto* b) { return rank(a) < rank(b); });
      const Row& best = *rows.front();
      const bool alone = best.point.algorithm == automatic && !best.chosen.empty();
      has_named = has_named || !alone;
      std::vector<std::string> lines;
      for (const Row* row : rows)
        lines.push_back(row->point.algorithm + ": " + spell_time(row->time_us));
      const bool tie = rows.size() > 1 && rows[1]->point.algorithm != automatic &&
                       rows[1]->time_us == best.time_us;
      const LegendEntry key = tie ? LegendEntry{"a tie", "#8590a2"}
                                  : key_for(alone ? name_in(best.chosen) : best.point.algorithm);
      cells.push_back(
          {place.first, place.second, key, spell_time(best.time_us), join(lines, "\n")});
    }
    return cell_map(heading(has_named ? "which algorithm wins where" : "what auto chose", slice),
                    cores.axis, sizes.axis, cells);
  }

  std::vector<Row> rows_;
  std::vector<Dimension> dimensions_;
  Grouping grouping_;
  std::string subject_;
  std::string where_;
  std::vector<std::string> facts_;
  std::map<std::string, std::size_t> colours_;
};

/// The point, less all that may vary within a study.
Point study_of(Point point) {
  const Point plain;
  point.settings = plain.settings;
  point.progress = plain.progress;
  point.cores = plain.cores;
  point.bytes = plain.bytes;
  point.algorithm = plain.algorithm;
  if (point.noise.empty()) point.repetitions = plain.repetitions;
  return point;
}

}  // namespace

std::vector<Section> study_sections(const std::vector<Results>& files) {
  // An emulated time is the same on every host, and a native one is not.
  std::map<std::pair<Point, std::string>, std::map<Point, Row>> studies;
  for (const Results& file : files) {
    const std::string host = kind_of(file.machine);
    for (const Row& row : file.rows) {
      Point place = row.point;
      place.repetitions = 1;
      studies[{study_of(row.point), row.point.chip.empty() ? host : ""}][place] = row;
    }
  }
  std::vector<Section> sections;
  for (const auto& [study, by_point] : studies) {
    std::vector<Row> rows;
    for (const auto& [point, row] : by_point) rows.push_back(row);
    sections.push_back(Study(std::move(rows), study.second).section());
  }
  return sections;
}

}  // namespace tilecast::bench
