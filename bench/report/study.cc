#include "bench/report/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

#include "bench/results/wording.hpp"

namespace tilecast::bench {
namespace {

/// More than a menu can offer. A large sweep has a ranking for nearly every other row.
constexpr std::size_t most_charts = 1000;

std::vector<Grouping::Column> stops_of(const std::vector<Dimension>& dimensions) {
  std::vector<Grouping::Column> columns;
  for (const Dimension& dimension : dimensions) columns.emplace_back(dimension.stop_of);
  return columns;
}

/// By `Point::chip`. Chips that share a name go by their files.
std::map<std::string, std::string> chip_names_of(const std::vector<Row>& rows) {
  std::map<std::string, std::string> names;
  std::map<std::string, int> uses;
  for (const Row& row : rows) {
    if (!names.contains(row.point.chip)) ++uses[names[row.point.chip] = chip_name_of(row)];
  }
  for (auto& [chip, name] : names) {
    if (uses[name] > 1 && !chip.empty()) name = chip;
  }
  return names;
}

/// Without the program's folders.
std::string short_command(const std::string& command) {
  return command.substr(command.rfind('/', command.find(' ')) + 1);
}

template <class Field>
bool differ_in(const std::vector<Row>& rows, Field field) {
  return std::any_of(rows.begin(), rows.end(),
                     [&](const Row& row) { return row.point.*field != rows.front().point.*field; });
}

}  // namespace

void Slicing::keep_rows(const std::function<bool(std::size_t)>& is_kept) {
  for (std::vector<std::size_t>& rows : groups) std::erase_if(rows, std::not_fn(is_kept));
  std::erase_if(groups, [](const std::vector<std::size_t>& rows) { return rows.empty(); });
}

Study::Study(std::vector<Row> rows, std::string host)
    : rows_(std::move(rows)),
      host_(std::move(host)),
      chip_names_(chip_names_of(rows_)),
      dimensions_(dimensions_of(rows_)),
      grouping_(stops_of(dimensions_)) {
  const Point& point = rows_.front().point;
  subject_ = of_program() ? short_command(point.program) : point.op;
  if (of_program() && subject_ != point.program) page_facts_.push_back(point.program);

  std::vector<std::string> chips;
  for (const auto& [chip, name] : chip_names_) {
    if (chip.empty()) continue;
    chips.push_back(name);
    if (name != chip) page_facts_.push_back(fmt::format("{} is {}", name, chip));
  }
  const bool native = chip_names_.contains("");
  where_ = native ? "natively" : "";
  if (!chips.empty()) where_ += (native ? " and on " : "on ") + join(chips, ", ");

  const auto note = [&](bool holds, const std::string& fact) {
    if (holds) facts_.push_back(fact);
  };
  note(!point.options.empty() && !differ_in(rows_, &Point::options), point.options);
  note(!point.type.empty(), "sums of " + point.type);
  note(point.cold, "cold buffers");
  note(point.burst > 1, fmt::format("bursts of {}", point.burst));
  note(!point.tiles.empty(), "tiles " + point.tiles);
  std::set<std::string> repetitions;
  for (const Row& row : rows_) {
    if (!row.point.noise.empty()) repetitions.insert(std::to_string(row.point.repetitions));
  }
  note(!repetitions.empty() || point.seed != 0, fmt::format("seed {}", point.seed));
  note(!repetitions.empty(),
       "under noise, mean of " + join({repetitions.begin(), repetitions.end()}, " or "));
  note(std::any_of(rows_.begin(), rows_.end(), [](const Row& row) { return row.oversubscribed; }),
       "some rows have more cores than CPUs");
  name_series();
}

void Study::name_series() {
  const bool by_chip = chip_names_.size() > 1;
  const bool by_options = differ_in(rows_, &Point::options);
  const bool by_algorithm = differ_in(rows_, &Point::algorithm);
  const auto name_of = [&](const Point& point) {
    if (!of_program() || (by_algorithm && !by_chip && !by_options)) return point.algorithm;
    std::vector<std::string> words = {chip_names_.at(point.chip)};
    if (point.algorithm != automatic) words.push_back(point.algorithm);
    if (by_options && !point.options.empty()) words.push_back(point.options);
    return join(words, ", ");
  };
  std::map<std::string, std::size_t> series;
  for (const Row& row : rows_) series[name_of(row.point)];
  // `auto` is black and plain.
  const std::size_t first_pattern = series.contains(std::string(automatic)) ? 1 : 0;
  std::size_t coloured = 0;
  for (auto& [name, index] : series) {
    index = keys_.size();
    if (name == automatic) {
      keys_.push_back({name, ink, 0, LegendEntry::Kind::line});
    } else {
      keys_.push_back(series_key(name, coloured++, LegendEntry::Kind::line));
      keys_.back().pattern += first_pattern;
    }
  }
  for (const Row& row : rows_) series_of_.push_back(series[name_of(row.point)]);
}

Quantity Study::time(bool logarithmic) const {
  const std::string& region = rows_.front().point.region;
  return {region.empty() ? "time" : "time in " + region, Quantity::Unit::microseconds, logarithmic};
}

std::vector<std::string> Study::machines_of(const std::vector<std::size_t>& rows) const {
  std::set<std::string> chips;
  bool native = false;
  for (const std::size_t row : rows) {
    const std::string& chip = rows_[row].point.chip;
    native = native || chip.empty();
    if (!chip.empty()) chips.insert(chip_names_.at(chip));
  }
  std::vector<std::string> machines;
  if (native) machines.push_back(host_.empty() ? "native" : host_);
  if (!chips.empty()) machines.push_back("emulated " + join({chips.begin(), chips.end()}, ", "));
  return machines;
}

Section Study::empty_section() const {
  std::vector<std::size_t> all(rows_.size());
  std::iota(all.begin(), all.end(), 0);
  Section section{subject_ + ' ' + where_, machines_of(all), {}, {}};
  section.facts.insert(section.facts.end(), page_facts_.begin(), page_facts_.end());
  section.facts.insert(section.facts.end(), facts_.begin(), facts_.end());
  const std::string& region = rows_.front().point.region;
  if (!region.empty()) section.facts.push_back("timed in the region " + region);
  return section;
}

Heading Study::heading(const std::string& topic, const Slice& slice) const {
  std::vector<std::string> words = slice.phrases;
  for (const std::string& machine : machines_of(slice.rows)) words.push_back(machine);
  words.insert(words.end(), facts_.begin(), facts_.end());
  return {shorten(subject_, 300) + ": " + topic, join(words, " · ")};
}

bool Study::varies(std::size_t dimension, const std::vector<std::size_t>& rows) const {
  const std::vector<std::size_t>& stop_of = dimensions_[dimension].stop_of;
  return std::any_of(rows.begin(), rows.end(),
                     [&](std::size_t row) { return stop_of[row] != stop_of[rows.front()]; });
}

Slicing Study::slice_all_series(DimensionRange free) const {
  Slicing slicing;
  for (std::size_t index = free.first; index < free.end; ++index) slicing.free.push_back(index);
  const auto some_free = [&](const auto& holds) {
    return std::any_of(slicing.free.begin(), slicing.free.end(), holds);
  };
  if (slicing.free.empty() || some_free([&](std::size_t at) { return dimensions_[at].varies(); })) {
    slicing.groups = grouping_.groups_outside(free);
  }
  std::erase_if(slicing.groups, [&](const std::vector<std::size_t>& rows) {
    return !slicing.free.empty() && !some_free([&](std::size_t at) { return varies(at, rows); });
  });
  return slicing;
}

Slicing Study::slice_each_series(const std::vector<std::size_t>& free) const {
  std::vector<Grouping::Column> columns = {series_of_};
  for (std::size_t index = 0; index < dimensions_.size(); ++index) {
    if (dimensions_[index].varies() && std::count(free.begin(), free.end(), index) == 0) {
      columns.emplace_back(dimensions_[index].stop_of);
    }
  }
  return {free, true, Grouping(columns).groups_outside({})};
}

void Study::add_panel(Section& section, const std::string& topic, Slicing slicing,
                      const std::function<Markup(const Slice&)>& draw) const {
  Groups& groups = slicing.groups;
  if (groups.empty()) return;
  const std::size_t drawn = std::min(groups.size(), most_charts);
  Panel panel{topic, {}, groups.size() - drawn};
  for (std::size_t chart = 1; chart <= drawn; ++chart) {
    Slice slice{std::move(groups[chart * groups.size() / drawn - 1]), {}};
    const std::size_t first = slice.rows.front();
    if (slicing.by_series && (keys_.size() > 1 || !of_program())) {
      slice.phrases.push_back(key_of(first).name);
    }
    for (std::size_t index = 0; index < dimensions_.size(); ++index) {
      const std::string& phrase = dimensions_[index].phrases[dimensions_[index].stop_of[first]];
      if (!phrase.empty() && std::count(slicing.free.begin(), slicing.free.end(), index) == 0) {
        slice.phrases.push_back(phrase);
      }
    }
    panel.charts.push_back({join(slice.phrases, ", "), draw(slice)});
  }
  section.panels.push_back(std::move(panel));
}

}  // namespace tilecast::bench
