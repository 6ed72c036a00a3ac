#include "bench/report/text_layout.hpp"

#include <algorithm>

namespace tilecast::bench {
namespace {

/// A name stands in many charts, so a file must not be able to make it any length.
constexpr std::size_t longest_text = 400;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

/// In units of the font's size. A character's first byte has all of its width.
double width_of_byte(char byte) {
  const auto is_in = [byte](std::string_view set) { return set.find(byte) != set.npos; };
  if (continues_character(byte)) return 0;
  if (is_in(" ijlI.,:;'|/")) return 0.34;
  if (is_in("frt-()[]!")) return 0.42;
  if (is_in("mwMW@%") || static_cast<unsigned char>(byte) >= 0xE0) return 1;
  if ((byte >= 'A' && byte <= 'Z') || is_in("=+<>#&~^")) return 0.84;
  return 0.64;
}

/// How many bytes of `text` go on its first line.
std::size_t first_line(std::string_view text, double width) {
  std::size_t end = 0;
  for (double used = 0; end < text.size(); ++end) {
    used += width_of_byte(text[end]);
    if (used > width && end > 0 && !continues_character(text[end])) break;
  }
  if (end == text.size()) return end;
  const std::size_t blank = text.rfind(' ', end);
  if (blank != text.npos && blank > 0) return blank;
  const std::size_t mark = text.find_last_of(",:/-_.=", end - 1);
  return mark == text.npos ? end : mark + 1;
}

}  // namespace

std::string shorten(std::string_view text, std::size_t characters) {
  std::size_t seen = 0;
  std::size_t cut = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (continues_character(text[at])) continue;
    if (++seen > characters) return std::string(text.substr(0, cut)) + "…";
    cut = at;
  }
  return std::string(text);
}

double text_width(std::string_view text, double size) {
  double width = 0;
  for (const char byte : text) width += width_of_byte(byte);
  return width * size;
}

std::vector<std::string> wrap(std::string_view text, double width, double size) {
  const std::string whole = shorten(text, longest_text);
  std::string_view rest = whole;
  std::vector<std::string> lines;
  while (lines.empty() || !rest.empty()) {
    const std::size_t length = first_line(rest, width / size);
    lines.emplace_back(rest.substr(0, length));
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', length), rest.size()));
  }
  return lines;
}

double width_of(const std::vector<std::string>& lines) {
  double width = 0;
  for (const std::string& line : lines) width = std::max(width, text_width(line));
  return width;
}

double height_of(const std::vector<std::string>& lines) {
  return line_height * static_cast<double>(lines.size());
}

}  // namespace tilecast::bench
