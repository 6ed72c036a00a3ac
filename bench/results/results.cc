// Rows as CSV and as a table, their statistics, and the description of this host.
#include "bench/results/results.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/host/cpus.hpp"
#include "base/host/kernel_files.hpp"
#include "bench/results/wording.hpp"

namespace tilecast::bench {
namespace {

std::string text_of(const std::string& text) { return text; }
std::string text_of(const Overrides& settings) { return join(assignments(settings), " "); }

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

  const char* heading;
  Shown shown;
  std::string (*cell)(const Row&);

  [[nodiscard]] bool is_shown(const std::vector<Row>& rows) const {
    if (shown == Shown::always) return true;
    const std::string usual = shown == Shown::if_varied && !rows.empty() ? cell(rows.front()) : "";
    return std::any_of(rows.begin(), rows.end(),
                       [&](const Row& row) { return cell(row) != usual; });
  }
};

std::vector<Column> table_columns() {
  using enum Column::Shown;
  return {
      {"op", always, [](const Row& row) { return row.point.op; }},
      {"settings", if_varied, [](const Row& row) { return text_of(row.point.settings); }},
      {"noise", if_varied, [](const Row& row) { return row.point.noise; }},
      {"type", if_varied, [](const Row& row) { return row.point.type; }},
      {"progress", if_varied, [](const Row& row) { return row.point.progress; }},
      {"algorithm", always, [](const Row& row) { return row.point.algorithm; }},
      {"cores", always, [](const Row& row) { return text_of(row.point.cores); }},
      {"bytes", always, [](const Row& row) { return text_of(row.point.bytes); }},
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
  // Taken from the first sample, so that equal samples have a deviation of exactly zero.
  double excess = 0;
  for (const double sample : samples_us) excess += sample - samples_us.front();
  row.time_us = samples_us.front() + excess / count;
  double squares = 0;
  for (const double sample : samples_us) squares += (sample - row.time_us) * (sample - row.time_us);
  row.stddev_us = count > 1 ? std::sqrt(squares / (count - 1)) : 0;
}

std::vector<std::string> assignments(const Overrides& settings) {
  std::vector<std::string> words;
  for (const auto& [key, value] : settings) words.push_back(fmt::format("{}={}", key, value));
  return words;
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

std::string to_table(const std::vector<Row>& rows) {
  std::vector<std::vector<std::string>> lines(rows.size() + 1);
  for (const Column& column : table_columns()) {
    if (!column.is_shown(rows)) continue;
    lines.front().emplace_back(column.heading);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      lines[index + 1].push_back(column.cell(rows[index]));
    }
  }
  return align_columns(lines);
}

}  // namespace tilecast::bench
