// Rows as CSV and as a table, their statistics, and the description of this host.
#include "bench/results/results.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>
#include <functional>
#include <set>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/host/cpus.hpp"
#include "base/host/kernel_files.hpp"
#include "bench/results/averages.hpp"
#include "bench/results/marks.hpp"
#include "bench/results/speedup.hpp"
#include "bench/results/wording.hpp"

namespace tilecast::bench {
namespace {

std::string text_of(const std::string& text) { return text; }
std::string text_of(const Overrides& settings) { return join(assignments(settings), " "); }

std::string text_of(const Amounts& amounts) {
  std::vector<std::string> pairs;
  for (const auto& [name, amount] : amounts) pairs.push_back(fmt::format("{}={}", name, amount));
  return join(pairs, ";");
}

template <class Number>
std::string text_of(const Number& number) {
  return fmt::format("{}", number);
}

template <class Number>
std::string text_of(const std::optional<Number>& number) {
  return number ? text_of(*number) : "";
}

/// Quoted as RFC 4180 asks. A leading apostrophe stops a spreadsheet from running it as a formula.
std::string csv_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(text.begin(), '\'');
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char character : text) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

std::string microseconds(double time) { return fmt::format("{:.3f}", time); }

struct Column {
  enum class Shown : std::uint8_t { always, if_filled, if_varied };

  std::string heading;
  Shown shown;
  std::function<std::string(const Row&)> cell;

  [[nodiscard]] bool is_shown(const std::vector<Row>& rows) const {
    if (shown == Shown::always) return true;
    const std::string usual = shown == Shown::if_varied && !rows.empty() ? cell(rows.front()) : "";
    return std::any_of(rows.begin(), rows.end(),
                       [&](const Row& row) { return cell(row) != usual; });
  }
};

/// A program's size is no number of bytes.
std::string size_cell(const Row& row, bool of_program) {
  if ((row.point.op == program_op) != of_program) return "";
  return !of_program || has_mark(row.point.program, size_mark) ? text_of(row.point.bytes) : "";
}

std::vector<Column> table_columns() {
  using enum Column::Shown;
  return {
      {"op", always, [](const Row& row) { return row.point.op; }},
      {"chip", if_varied,
       [](const Row& row) { return row.point.chip.empty() ? "native" : row.point.chip; }},
      {"options", if_varied, [](const Row& row) { return row.point.options; }},
      {"region", if_filled, [](const Row& row) { return row.point.region; }},
      {"settings", if_varied, [](const Row& row) { return text_of(row.point.settings); }},
      {"noise", if_varied, [](const Row& row) { return row.point.noise; }},
      {"type", if_varied, [](const Row& row) { return row.point.type; }},
      {"progress", if_varied, [](const Row& row) { return row.point.progress; }},
      {"algorithm", always, [](const Row& row) { return row.point.algorithm; }},
      {"cores", always, [](const Row& row) { return text_of(row.point.cores); }},
      {"bytes", if_filled, [](const Row& row) { return size_cell(row, false); }},
      {"size", if_filled, [](const Row& row) { return size_cell(row, true); }},
      {"time_us", always, [](const Row& row) { return microseconds(row.time_us); }},
      {"stddev_us", always, [](const Row& row) { return microseconds(row.stddev_us); }},
      {"cycles", if_filled, [](const Row& row) { return text_of(row.cycles); }},
      {"bound_us", if_filled,
       [](const Row& row) { return row.bound_us ? microseconds(*row.bound_us) : ""; }},
      {"chosen", if_filled,
       [](const Row& row) { return row.chosen == row.point.algorithm ? "" : row.chosen; }},
      {"note", if_filled,
       [](const Row& row) {
         return std::string(row.oversubscribed ? "cores outnumber CPUs" : "");
       }},
  };
}

/// The cells of these columns may be asked only for elements of `rows`.
std::vector<Column> program_columns(const std::vector<Row>& rows, Scaling scaling) {
  using enum Column::Shown;
  const auto speedup_cell = [&rows, all = speedups_of(rows, scaling)](const Row& row) {
    return all[static_cast<std::size_t>(&row - rows.data())];
  };
  std::vector<Column> columns = {
      {"speedup", if_filled,
       [=](const Row& row) {
         const std::optional<Speedup> gain = speedup_cell(row);
         return gain ? fmt::format("{:.2f}", gain->factor) : "";
       }},
      {"efficiency", if_filled,
       [=](const Row& row) {
         const std::optional<Speedup> gain = speedup_cell(row);
         return gain ? fmt::format("{:.1f}%", 100 * gain->efficiency) : "";
       }},
  };
  for (const std::string& name : figure_names(rows)) {
    columns.push_back({name, if_filled, [name](const Row& row) {
                         const auto figure = row.figures.find(name);
                         return figure == row.figures.end() ? ""
                                                            : fmt::format("{:.7g}", figure->second);
                       }});
  }
  return columns;
}

/// Empty if the kernel does not tell.
std::string processor_name() {
  const std::string info = base::kernel_text("/proc/cpuinfo");
  const std::size_t colon = info.find(": ", info.find("model name"));
  if (colon == std::string::npos) return "";
  return info.substr(colon + 2, info.find('\n', colon) - colon - 2);
}

}  // namespace

void summarize(const std::vector<double>& samples_us, Row& row) {
  const auto count = static_cast<double>(samples_us.size());
  row.time_us = mean(samples_us);
  double squares = 0;
  for (const double sample : samples_us) squares += (sample - row.time_us) * (sample - row.time_us);
  row.stddev_us = count > 1 ? std::sqrt(squares / (count - 1)) : 0;
}

std::vector<std::string> assignments(const Overrides& settings) {
  std::vector<std::string> words;
  for (const auto& [key, value] : settings) words.push_back(fmt::format("{}={}", key, value));
  return words;
}

std::string chip_name_of(const Row& row) {
  if (row.point.chip.empty()) return "native";
  if (!row.chip_name.empty()) return row.chip_name;
  const std::string file = row.point.chip.substr(row.point.chip.rfind('/') + 1);
  return file.ends_with(".toml") ? file.substr(0, file.rfind('.')) : file;
}

std::vector<std::string> figure_names(const std::vector<Row>& rows) {
  std::set<std::string> names;
  for (const Row& row : rows) {
    for (const auto& [name, value] : row.figures) {
      if (names.size() < most_printed_figures) names.insert(name);
    }
  }
  return {names.begin(), names.end()};
}

Host this_host() {
  utsname system{};
  uname(&system);
  return {processor_name(), base::usable_cpus(),
          join({system.sysname, system.release, system.machine}, " ")};
}

std::string kind_of(const Host& host) {
  return fmt::format("{}, {}", host.cpu.empty() ? "native" : host.cpu,
                     spell_count(static_cast<std::uint64_t>(host.cpus), "CPU"));
}

std::string to_csv(const std::vector<Row>& rows) {
  std::string csv;
  const Row any{};
  for_each_field(any, [&](const char* name, const auto&) { (csv += name) += ','; });
  csv += "format\n";
  for (const Row& row : rows) {
    for_each_field(
        row, [&](const char*, const auto& value) { (csv += csv_cell(text_of(value))) += ','; });
    csv += fmt::format("{}\n", Results::format);
  }
  return csv;
}

std::string to_table(const std::vector<Row>& rows, Scaling scaling) {
  std::vector<Column> columns = table_columns();
  const std::vector<Column> more = program_columns(rows, scaling);
  columns.insert(columns.end() - 1, more.begin(), more.end());  // The note stays last.
  std::vector<std::vector<std::string>> lines(rows.size() + 1);
  for (const Column& column : columns) {
    if (!column.is_shown(rows)) continue;
    lines.front().emplace_back(column.heading);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      lines[index + 1].push_back(column.cell(rows[index]));
    }
  }
  return align_columns(lines);
}

}  // namespace tilecast::bench
