#include "cli/rccerun/host_file.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "cli/command/command.hpp"

namespace tilecast::cli {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view blanks = " \t";

/// Removes the first line from `text`, and returns it without its comment and its blanks.
std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
  line = line.substr(0, line.find('#'));
  line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
  return line.substr(0, line.find_last_not_of(blanks) + 1);
}

/// So that a file of another kind cannot garble the terminal.
std::string quoted(std::string_view line) {
  std::string shown(line.substr(0, 40));
  std::ranges::replace_if(
      shown, [](char character) { return character < ' ' || character > '~'; }, '?');
  return "'" + shown + "'";
}

}  // namespace

std::vector<int> parse_host_file(std::string_view text, const std::string& path, int count,
                                 int highest) {
  if (text.find('\0') != std::string_view::npos) throw UsageError(path + " is not UTF-8 text");
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

  std::set<int> ids;
  for (int number = 1; !text.empty() && std::ssize(ids) < count; ++number) {
    const std::string_view line = take_line(text);
    if (line.empty()) continue;
    const std::string location = path + ':' + std::to_string(number) + ": ";
    int id = -1;
    const char* const end = std::from_chars(line.begin(), line.end(), id).ptr;
    if (end != line.end() || id < 0 || id > highest) {
      throw UsageError(location + "expected one core id from 00 to " + std::to_string(highest) +
                       ", not " + quoted(line));
    }
    if (!ids.insert(id).second)
      throw UsageError(location + "core " + quoted(line) + " comes twice");
  }
  if (std::ssize(ids) < count) {
    throw UsageError(path + " names " + std::to_string(ids.size()) + " cores, but -nue asks for " +
                     std::to_string(count));
  }
  return {ids.begin(), ids.end()};
}

}  // namespace tilecast::cli
