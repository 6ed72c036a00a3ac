// Flattens a TOML text into entries. This is the only file that sees toml++.
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "emulator/chip/keys.hpp"

namespace tilecast::emulator {
namespace {

/// As --set would write it: [1, 2] is "1,2", and [[1, 2], [3, 4]] is "1,2:3,4".
std::string to_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  if (const auto* real = node.as_floating_point()) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), real->get()).ptr};
  }
  const toml::array* array = node.as_array();
  if (array == nullptr) return node.is_table() ? "a table" : "a date or a time";
  std::string list;
  for (const toml::node& element : *array) {
    if (!list.empty()) list += element.is_number() ? ',' : ':';
    list += to_text(element);
  }
  return list;
}

using EntriesByLine = std::multimap<toml::source_index, Entry>;

void flatten(const toml::table& table, const std::string& prefix, EntriesByLine& entries) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (const toml::table* inner = node.as_table()) {
      flatten(*inner, key + '.', entries);
    } else {
      entries.emplace(node.source().begin.line, Entry{key, to_text(node), {}});
    }
  }
}

std::string line_of(std::string_view text, toml::source_index line) {
  for (; line > 1 && !text.empty(); --line) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  constexpr std::size_t longest = 60;
  return std::string(text.substr(0, std::min(text.find_first_of("\r\n#"), longest)));
}

}  // namespace

std::vector<Entry> read_entries(std::string_view text, const std::string& origin) {
  EntriesByLine by_line;
  try {
    flatten(toml::parse(text), "", by_line);
  } catch (const toml::parse_error& error) {
    const toml::source_index line = error.source().begin.line;
    throw std::invalid_argument(origin + ':' + std::to_string(line) + ": '" + line_of(text, line) +
                                "' is not TOML (" + std::string(error.description()) +
                                "); write key = 12 or key = \"text\"");
  }
  std::vector<Entry> entries;
  for (const auto& [line, entry] : by_line) {
    entries.push_back({entry.key, entry.value, origin + ':' + std::to_string(line)});
  }
  return entries;
}

}  // namespace tilecast::emulator
