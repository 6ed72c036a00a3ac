#include "bench/sweep/ranges.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <utility>

#include "base/text/size.hpp"

namespace tilecast::bench {
namespace {

/// What comes before the first `mark`, and what comes after it if it is there.
std::pair<std::string_view, std::optional<std::string_view>> cut(std::string_view text,
                                                                 std::string_view mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return {text, std::nullopt};
  return {text.substr(0, at), text.substr(at + mark.size())};
}

std::uint64_t number_in(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const std::optional<std::uint64_t> number = base::parse_size(text);
  if (!number) {
    throw std::invalid_argument(fmt::format(
        "'{}' is no number; write one such as 48 or 4K, or a range such as 2..64 or 2..48:1",
        text));
  }
  if (*number < least || *number > most) {
    throw std::invalid_argument(fmt::format("{} is not from {} to {}", text, least, most));
  }
  return *number;
}

}  // namespace

std::vector<std::uint64_t> expand_range(std::string_view text, std::uint64_t least,
                                        std::uint64_t most) {
  const auto [first, rest] = cut(text, "..");
  std::vector numbers = {number_in(first, least, most)};
  if (!rest) return numbers;

  const auto [end, stride] = cut(*rest, ":");
  const std::uint64_t last = number_in(end, least, most);
  if (last < numbers.front()) throw std::invalid_argument("a range must not run backwards");
  const std::uint64_t step = stride ? number_in(*stride, 1, most) : 0;
  for (std::uint64_t number = numbers.front(); number < last;) {
    if (numbers.size() == most_points) {
      throw std::invalid_argument(fmt::format("a range has at most {} values", most_points));
    }
    number += std::min(stride ? step : std::max<std::uint64_t>(number, 1), last - number);
    numbers.push_back(number);
  }
  return numbers;
}

Shard Shard::parse(std::string_view text) {
  const auto [first, second] = cut(text, "/");
  const Shard shard{base::parse_size(first).value_or(0),
                    base::parse_size(second.value_or("")).value_or(0)};
  if (shard.index < 1 || shard.index > shard.count) {
    throw std::invalid_argument("expected I/N with I from 1 to N, such as 2/8");
  }
  return shard;
}

}  // namespace tilecast::bench
