// Text that is wrapped for a terminal.
#pragma once

#include <algorithm>
#include <sstream>
#include <string>
#include <utility>

namespace tilecast::cli {

/// Whole lines: the label, and the text beside it after `indent` columns. A label that is longer
/// gets a line of its own.
inline std::string paragraph(const std::string& label, const std::string& text,
                             std::size_t indent) {
  constexpr std::size_t width = 100;
  std::string lines;
  std::string line = "  " + label;
  std::istringstream words(text);
  bool first = true;
  for (std::string word; words >> word; first = false) {
    if (first ? line.size() >= indent : line.size() + word.size() >= width) {
      lines += std::exchange(line, "") + '\n';
    }
    line.resize(std::max(line.size(), indent), ' ');
    line += ' ' + word;
  }
  return lines + line + '\n';
}

}  // namespace tilecast::cli
