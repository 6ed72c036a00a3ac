#include "bench/results/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace tilecast::bench {
namespace {

/// A wider cell sticks out, or one of them would be paid for in every line.
constexpr std::size_t widest_column = 200;

/// In characters, not in the bytes of their UTF-8.
std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), [](char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
  }));
}

bool is_control(char byte) { return static_cast<unsigned char>(byte) < ' ' || byte == '\x7F'; }

}  // namespace

std::string spell_bytes(std::uint64_t bytes) {
  constexpr std::array units = {"B", "KiB", "MiB", "GiB"};
  std::size_t unit = 0;
  for (; bytes > 0 && bytes % 1024 == 0 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{} {}", bytes, units[unit]);
}

std::string spell_time(double microseconds) {
  constexpr std::array units = {"ns", "µs", "ms", "s"};
  double value = microseconds * 1000;
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
  if (value >= 999.5) return fmt::format("{:.0f} s", value);
  return fmt::format("{:.3g} {}", value, units[unit]);
}

std::string spell_count(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string join(const std::vector<std::string>& words, std::string_view between) {
  std::string text;
  for (const std::string& word : words) {
    if (&word != words.data()) text += between;
    text += word;
  }
  return text;
}

std::string align_columns(const std::vector<std::vector<std::string>>& lines) {
  struct Column {
    std::size_t width = 0;
    bool numeric = true;
  };
  std::vector<Column> columns;
  for (const auto& line : lines) {
    columns.resize(std::max(columns.size(), line.size()));
    for (std::size_t index = 0; index < line.size(); ++index) {
      const std::string& cell = line[index];
      if (const std::size_t width = width_of(cell); width <= widest_column) {
        columns[index].width = std::max(columns[index].width, width);
      }
      if (&line != lines.data() && cell.find_first_of("-0123456789") != 0 && !cell.empty()) {
        columns[index].numeric = false;
      }
    }
  }

  std::string table;
  for (const auto& line : lines) {
    std::string text;
    for (std::size_t index = 0; index < line.size(); ++index) {
      const std::size_t width = columns[index].width;
      const std::string padding(width - std::min(width, width_of(line[index])), ' ');
      text += columns[index].numeric ? padding + line[index] : line[index] + padding;
      text += "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    std::replace_if(text.begin(), text.end(), is_control, '?');
    table += text + '\n';
  }
  return table;
}

}  // namespace tilecast::bench
