#include "cli/bench/grid_options.hpp"

#include <string>

#include "bench/sweep/ranges.hpp"
#include "emulator/chip/keys.hpp"

namespace tilecast::cli {
namespace {

constexpr std::uint64_t most_bytes = std::uint64_t{1} << 40U;

}  // namespace

Reader numbers(std::vector<std::uint64_t>& target, std::uint64_t least, std::uint64_t most) {
  return comma_separated([&target, least, most](const std::string& part) {
    for (const std::uint64_t number : bench::expand_range(part, least, most))
      target.push_back(number);
  });
}

Reader setting(Grid& grid, bool sweep) {
  return [&grid, sweep](const std::string& typed) {
    const std::size_t equals = typed.find('=');
    if (equals == 0 || equals == std::string::npos) throw UsageError("expected KEY=VALUE");
    // Two spellings of a key are one key, or the later would silently override a sweep.
    std::vector<std::string>& values = grid.settings[emulator::canonical(typed.substr(0, equals))];
    if (!sweep) {
      values = {typed.substr(equals + 1)};
      return;
    }
    if (!values.empty()) throw UsageError("that key already has a value");
    comma_separated([&](const std::string& part) {
      if (part.find("..") == std::string::npos) return values.push_back(part);
      const bool in_units = part.find_first_of("KMGkmg") != std::string::npos;
      for (const std::uint64_t number : bench::expand_range(part, 0, most_bytes)) {
        values.push_back(in_units && number % 1024 == 0 ? std::to_string(number / 1024) + 'K'
                                                        : std::to_string(number));
      }
    })(typed.substr(equals + 1));
  };
}

void declare_sizes(CommandLine& line, Grid& grid) {
  line.option("--sizes", "LIST",
              "Bytes in each core's block, or else in the whole vector (default: 32,4K, and 1M "
              "where there are no blocks).",
              numbers(grid.sizes, 0, most_bytes));
}

}  // namespace tilecast::cli
