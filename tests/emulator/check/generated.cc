// `generated FIRST LAST` runs the generated programs with these seeds, and those between, under the
// checker. It prints each report, and fails if there is one.
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "tests/emulator/check/generator.hpp"

namespace {

std::optional<std::uint32_t> number_in(std::string_view text) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

int main(int argc, char** argv) {
  const auto first = argc == 3 ? number_in(argv[1]) : std::nullopt;
  const auto last = argc == 3 ? number_in(argv[2]) : std::nullopt;
  if (!first || !last || *last < *first) {
    std::fputs("usage: generated FIRST_SEED LAST_SEED\n", stderr);
    return 2;
  }
  unsigned passed = 0;
  unsigned failed = 0;
  for (std::uint64_t seed = *first; seed <= *last; ++seed) {
    const std::string report = tilecast::tests::check_generated_program(seed);
    ++(report.empty() ? passed : failed);
    if (!report.empty()) std::puts(report.c_str());
  }
  std::printf("%u programs passed, %u failed\n", passed, failed);
  return failed == 0 ? 0 : 1;
}
