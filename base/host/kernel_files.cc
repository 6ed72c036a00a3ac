#include "base/host/kernel_files.hpp"

#include <charconv>
#include <sstream>
#include <stdexcept>

#include "base/files/files.hpp"

namespace tilecast::base {

std::string kernel_text(const std::string& path) try {
  return read_file(path);
} catch (const std::invalid_argument&) {
  return "";
}

std::optional<std::uint64_t> kernel_number(const std::string& path, std::string_view label,
                                           int word) {
  std::istringstream lines(kernel_text(path));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(label)) continue;
    std::istringstream words(line.substr(label.size()));
    std::string digits;
    for (int index = 0; index <= word; ++index) words >> digits;
    std::uint64_t number = 0;
    const auto error = std::from_chars(digits.data(), digits.data() + digits.size(), number).ec;
    return words && error == std::errc{} ? std::optional(number) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace tilecast::base
