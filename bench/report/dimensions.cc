#include "bench/report/dimensions.hpp"

#include <fmt/format.h>

#include <charconv>
#include <functional>
#include <map>
#include <set>
#include <stdexcept>

#include "base/text/size.hpp"
#include "bench/results/marks.hpp"
#include "bench/results/wording.hpp"

namespace tilecast::bench {
namespace {

/// Each key is a dimension, in which every row has a place.
constexpr std::size_t most_keys = 100;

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

}  // namespace

std::vector<Dimension> dimensions_of(const std::vector<Row>& rows) {
  const Point& any = rows.front().point;
  const bool of_program = any.op == program_op;
  const bool sized = of_program && has_mark(any.program, size_mark);
  std::vector dimensions = {
      make_dimension(
          rows, "cores", [](const Point& point) { return std::to_string(point.cores); },
          [](const std::string& label) { return label + (label == "1" ? " core" : " cores"); }),
      make_dimension(
          rows, "size",
          [&](const Point& point) {
            return of_program ? std::to_string(point.bytes) : spell_bytes(point.bytes);
          },
          [&](const std::string& label) {
            if (of_program) return sized ? "size " + label : "";
            return label == "0 B" ? "" : label;
          }),
      make_dimension(
          rows, "progress", [](const Point& point) { return point.progress; },
          [](const std::string& label) {
            return label == "core" ? "" : "progress on the " + label;
          }),
      make_dimension(
          rows, "noise",
          [](const Point& point) { return point.noise.empty() ? "none" : point.noise; },
          [](const std::string& label) { return label == "none" ? "" : "noise " + label; }),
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

Dimension part_of(const Dimension& whole, const std::vector<std::size_t>& rows) {
  std::map<std::size_t, std::size_t> renumbered;
  for (const std::size_t row : rows) renumbered[whole.stop_of[row]];
  Dimension part{{whole.axis.name, {}}, {}, {}};
  for (auto& [stop, index] : renumbered) {
    index = part.axis.stops.size();
    part.axis.stops.push_back(whole.axis.stops[stop]);
    part.phrases.push_back(whole.phrases[stop]);
  }
  for (const std::size_t row : rows) part.stop_of.push_back(renumbered[whole.stop_of[row]]);
  return part;
}

}  // namespace tilecast::bench
