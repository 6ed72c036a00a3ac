// Sizes, against a second reading in 128-bit arithmetic.
#include "base/text/size.hpp"

#include <cctype>
#include <cstdint>
#include <string>

#include "tests/fuzz/target.hpp"

namespace {

std::optional<std::uint64_t> reference(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  if (digits == 0) return std::nullopt;
  __uint128_t value = 0;
  for (const char digit : text.substr(0, digits)) {
    value = value * 10 + static_cast<unsigned>(digit - '0');
    if (value > UINT64_MAX) return std::nullopt;
  }
  std::string unit(text.substr(digits));
  if (unit.starts_with(' ')) unit.erase(0, 1);
  for (char& letter : unit)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (unit.empty() || unit == "b") return value;
  for (const std::string prefix : {"k", "m", "g"}) {
    value *= 1024;
    const bool named =
        unit == prefix || unit == prefix + "i" || unit == prefix + "b" || unit == prefix + "ib";
    if (named && value <= UINT64_MAX) return value;
  }
  return std::nullopt;
}

}  // namespace

void fuzz(std::string_view text) {
  require(tilecast::base::parse_size(text) == reference(text), "both readings agree");
}
