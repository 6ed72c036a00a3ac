// Parses the noise option, and checks that a chip can run a job.
#include "emulator/job/job.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <optional>

namespace tilecast::emulator {
namespace {

/// Such as 50us or 1.5 ms, up to an hour.
std::optional<Picoseconds> parse_time(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  std::string_view unit(end, text.end());
  if (unit.starts_with(' ')) unit.remove_prefix(1);
  for (const auto& [name, picoseconds] :
       {std::pair("ns", 1e3), {"us", 1e6}, {"µs", 1e6}, {"μs", 1e6}, {"ms", 1e9}, {"s", 1e12}}) {
    if (error == std::errc() && unit == name && number >= 0 && number * picoseconds <= 3600e12) {
      return std::llround(number * picoseconds);
    }
  }
  return std::nullopt;
}

NoiseKind parse_kind(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::optional<Picoseconds> period = parse_time(text.substr(0, colon));
  const std::optional<Picoseconds> length = parse_time(text.substr(colon + 1));
  if (colon == std::string_view::npos || !period || !length) {
    throw std::invalid_argument(
        "noise is written PERIOD:LENGTH, such as 1ms:50us, in ns, us, ms or s, up to 3600s; "
        "several kinds are joined as in 1ms:50us+10s:5ms");
  }
  if (*length >= *period)
    throw std::invalid_argument("the noise's length must be less than its period");
  return {*period, *length};
}

}  // namespace

Noise parse_noise(std::string_view text) {
  Noise noise;
  for (std::size_t begin = 0; begin <= text.size();) {
    // Every unit ends in s, and any other plus belongs to an exponent.
    const std::size_t plus = text.find("s+", begin);
    const std::size_t end = std::min(
        {text.find(',', begin), plus == std::string_view::npos ? plus : plus + 1, text.size()});
    if (noise.count == noise.storage.size()) {
      throw std::invalid_argument("noise has at most " + std::to_string(noise.count) + " kinds");
    }
    noise.storage.at(noise.count++) = parse_kind(text.substr(begin, end - begin));
    begin = std::min(text.find_first_not_of(' ', end + 1), std::max(end + 1, text.size()));
  }
  std::ranges::stable_sort(
      std::span(noise.storage).first(noise.count), std::greater(),
      [](const NoiseKind& kind) { return std::pair(kind.length, kind.period); });
  if (noise.count > 1 && noise.usable_share() < 1e-6) {
    throw std::invalid_argument("these kinds of noise leave a core under a millionth of its time");
  }
  return noise;
}

void check_job(const Job& job) {
  const Description& chip = job.floorplan.description();
  if (job.conditions.offload && chip.offload.issue_factor == 0) {
    throw std::invalid_argument("the chip " + chip.name +
                                " has no offload engine; mesh and torus have one, and --set "
                                "offload.issue_factor=4 adds one to any chip");
  }
  // Each flag in use keeps a vector clock, so memory grows with the square of the cores.
  constexpr int max_checked = 1024;
  if (job.conditions.check && job.floorplan.cores() > max_checked) {
    throw std::invalid_argument("--check takes at most " + std::to_string(max_checked) +
                                " cores, not " + std::to_string(job.floorplan.cores()));
  }
  if (const int last = job.conditions.trace_limits.last_core(); last >= job.floorplan.cores()) {
    throw std::invalid_argument("--trace-cores names core " + std::to_string(last) +
                                ", but the job's cores are 0 to " +
                                std::to_string(job.floorplan.cores() - 1));
  }
}

TimeSpan parse_time_span(std::string_view text) {
  const auto parse = [](std::string_view part, Picoseconds if_empty) {
    return part.empty() ? if_empty : part == "0" ? 0 : parse_time(part);
  };
  const std::size_t colon = text.find(':');
  const std::optional<Picoseconds> from = parse(text.substr(0, colon), TimeSpan().from);
  const std::optional<Picoseconds> until = parse(text.substr(colon + 1), TimeSpan().until);
  if (colon == std::string_view::npos || !from || !until) {
    throw std::invalid_argument(
        "expected FROM:UNTIL, such as 1ms:2ms, :50us or 1s:, in ns, us, ms or s, up to 3600s");
  }
  if (*from >= *until) throw std::invalid_argument("the end must come after the start");
  return {*from, *until};
}

}  // namespace tilecast::emulator
