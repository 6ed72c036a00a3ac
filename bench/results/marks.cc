#include "bench/results/marks.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <stdexcept>
#include <vector>

namespace tilecast::bench {
namespace {

constexpr std::string_view chip_mark = "chip";

struct Mark {
  std::size_t begin = 0;
  std::size_t end = 0;  ///< After the closing brace.
  std::vector<std::string_view> factors;
};

std::optional<std::uint64_t> whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && stop == text.end() ? std::optional(number) : std::nullopt;
}

/// None if the text between two braces is no mark.
std::vector<std::string_view> factors_of(std::string_view inside) {
  if (inside == chip_mark) return {inside};
  std::vector<std::string_view> factors;
  bool named = false;
  for (std::size_t begin = 0; begin <= inside.size();) {
    const std::string_view factor = inside.substr(begin, inside.find('*', begin) - begin);
    const bool is_name = factor == cores_mark || factor == size_mark;
    if (!is_name && !whole_number(factor)) return {};
    named = named || is_name;
    factors.push_back(factor);
    begin += factor.size() + 1;
  }
  return named ? factors : std::vector<std::string_view>();
}

std::vector<Mark> marks_in(std::string_view text) {
  std::vector<Mark> marks;
  for (std::size_t open = text.find('{'); open != std::string_view::npos;
       open = text.find('{', open + 1)) {
    const std::size_t close = text.find_first_of("{}", open + 1);
    if (close == std::string_view::npos || text[close] == '{') continue;
    Mark mark{open, close + 1, factors_of(text.substr(open + 1, close - open - 1))};
    if (!mark.factors.empty()) marks.push_back(std::move(mark));
  }
  return marks;
}

}  // namespace

bool has_mark(std::string_view text, std::string_view name) {
  const std::vector<Mark> marks = marks_in(text);
  return std::any_of(marks.begin(), marks.end(), [&](const Mark& mark) {
    return std::find(mark.factors.begin(), mark.factors.end(), name) != mark.factors.end();
  });
}

std::string fill_marks(std::string_view text, const MarkValues& values) {
  std::string filled;
  std::size_t done = 0;
  for (const Mark& mark : marks_in(text)) {
    filled += text.substr(done, mark.begin - done);
    done = mark.end;
    if (mark.factors.front() == chip_mark) {
      filled += values.chip;
      continue;
    }
    std::uint64_t product = 1;
    for (const std::string_view factor : mark.factors) {
      const std::uint64_t number =
          whole_number(factor).value_or(factor == cores_mark ? values.cores : values.size);
      if (__builtin_mul_overflow(product, number, &product)) {
        throw std::invalid_argument(std::string(text.substr(mark.begin, done - mark.begin)) +
                                    " does not fit 64 bits");
      }
    }
    filled += std::to_string(product);
  }
  return filled += text.substr(done);
}

}  // namespace tilecast::bench
