#include "bench/results/printed_figure.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace tilecast::bench {
namespace {

constexpr std::string_view blanks = " \t\r";
constexpr std::string_view separators = " \t\r:=";

std::string_view without_leading(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

std::string_view without_trailing(std::string_view text, std::string_view characters) {
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

bool is_digit(char character) { return character >= '0' && character <= '9'; }
bool is_letter(char character) { return std::isalpha(static_cast<unsigned char>(character)) != 0; }

/// Whether `text` ends with `words`, and not merely with a longer word that does.
bool ends_with_words(std::string_view text, std::string_view words) {
  if (!text.ends_with(words)) return false;
  text.remove_suffix(words.size());
  return words.empty() || text.empty() || !is_letter(words.front()) || !is_letter(text.back());
}

}  // namespace

PrintedFigure::PrintedFigure(std::string_view pattern) {
  const std::size_t mark = pattern.find("{}");
  if (mark != pattern.rfind("{}")) throw std::invalid_argument("it may have {} only once");
  before_ = without_leading(without_trailing(pattern.substr(0, mark), separators), blanks);
  if (mark != std::string_view::npos) {
    after_ = without_trailing(without_leading(pattern.substr(mark + 2), blanks), blanks);
  }
  name_ = before_ + (before_.empty() || after_.empty() ? "" : ", ") + after_;
  if (name_.empty()) throw std::invalid_argument("give the text next to the number");
}

std::optional<double> PrintedFigure::find_in(std::string_view line) const {
  std::optional<double> last;
  for (std::size_t at = 0; at < line.size();) {
    const char first = line[at];
    double number = 0;
    const char* const start = line.data() + at + (first == '+' ? 1 : 0);
    const auto [stop, error] = is_digit(first) || first == '-' || first == '+' || first == '.'
                                   ? std::from_chars(start, line.end(), number)
                                   : std::from_chars_result{start, std::errc::invalid_argument};
    if (error == std::errc::invalid_argument) {
      ++at;
      continue;
    }
    const std::string_view before = without_trailing(line.substr(0, at), separators);
    // The 2 of "norm2" is no figure, and nor is either part of "1,5" or "1,500".
    const bool continues = (at > 0 && is_letter(line[at - 1])) ||
                           (at > 1 && line[at - 1] == ',' && is_digit(line[at - 2]));
    at = static_cast<std::size_t>(stop - line.data());
    const bool goes_on = at + 1 < line.size() && line[at] == ',' && is_digit(line[at + 1]);
    if (error == std::errc{} && std::abs(number) <= largest_figure && !continues && !goes_on &&
        ends_with_words(before, before_) &&
        without_leading(line.substr(at), blanks).starts_with(after_)) {
      last = number;
    }
  }
  return last;
}

}  // namespace tilecast::bench
