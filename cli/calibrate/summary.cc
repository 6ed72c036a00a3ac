#include "cli/calibrate/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "cli/command/paragraph.hpp"
#include "emulator/chip/keys.hpp"

namespace tilecast::cli {
namespace {

using bench::calibration::Calibration;
using bench::calibration::Comparison;

std::string keys_by_source(const Calibration& calibration) {
  const std::vector<std::string> labels = {"From the port",  "Held",      "Determined",
                                           "Loosely fitted", "Unchanged", "Not fitted"};
  std::vector<std::string> keys(labels.size());
  std::vector<emulator::Entry> entries = emulator::read_entries(print_chip(calibration.chip), "");
  for (const auto& [key, value, origin] : entries) {
    const auto finding = calibration.findings.find(key);
    if (key == "format" || key == "name") continue;
    if (calibration.held.contains(key)) {
      keys[1] += key + ' ';
    } else if (calibration.described.contains(key)) {
      keys[0] += key + ' ';
    } else if (finding != calibration.findings.end()) {
      keys[2 + static_cast<std::size_t>(finding->second)] += fmt::format("{}={} ", key, value);
    } else {
      keys[5] += key + ' ';
    }
  }
  std::string text;
  for (std::size_t at = 0; at < labels.size(); ++at) {
    if (!keys[at].empty()) text += paragraph(labels[at], keys[at], /*indent=*/17);
  }
  return text +
         "\nThe timings only bound a loosely fitted key, or tell only its sum with others. The "
         "unchanged keys,\nand those that are not fitted, have their starting values.\n";
}

std::string name_of(const mpb::timings::Trial& trial) {
  std::string cores = fmt::format("{} cores", trial.cores.size());
  if (trial.cores.size() == 1) cores = fmt::format("core {}", trial.cores[0]);
  if (trial.cores.size() == 2)
    cores = fmt::format("cores {} and {}", trial.cores[0], trial.cores[1]);
  return fmt::format("{} of {} bytes, {}", trial.name(), trial.bytes, cores);
}

std::string all_errors(const Calibration& calibration) {
  std::string text =
      fmt::format("  {:<46}{:>14}{:>14}{:>9}\n", "Timing", "Measured ns", "Emulated ns", "Error");
  for (const Comparison& row : calibration.comparisons) {
    text += fmt::format("  {:<46}{:>14.1f}{:>14.1f}{:>+8.1f}%{}\n", name_of(row.timing.trial),
                        static_cast<double>(row.timing.time) / 1000,
                        static_cast<double>(row.emulated) / 1000, 100 * row.error(),
                        row.held_out ? "  held out" : "");
  }
  return text + '\n';
}

struct Errors {
  int rows = 0;
  double sum = 0;
  const Comparison* worst = nullptr;

  Errors(const Calibration& calibration, bool held_out) {
    for (const Comparison& row : calibration.comparisons) {
      if (row.held_out != held_out) continue;
      ++rows;
      sum += std::abs(row.error());
      if (worst == nullptr || std::abs(row.error()) > std::abs(worst->error())) worst = &row;
    }
  }
  [[nodiscard]] std::string line(const char* label) const {
    if (worst == nullptr) return fmt::format("  {:<10}{:>8}\n", label, 0);
    return fmt::format("  {:<10}{:>8}{:>11.1f}%{:>+8.1f}%  {}\n", label, rows, 100 * sum / rows,
                       100 * worst->error(), name_of(worst->timing.trial));
  }
};

}  // namespace

std::string summary_of(const Calibration& calibration, bool all_rows) {
  const Errors held_out(calibration, true);
  std::string text = keys_by_source(calibration) + '\n';
  if (all_rows) text += all_errors(calibration);
  text += fmt::format("  {:<10}{:>8}{:>12}{:>9}\n", "", "Timings", "Mean error", "Worst") +
          Errors(calibration, false).line("Fitted") + held_out.line("Held out") +
          "\nOnly the timings that were held out of the fit tell how well the file predicts.\n";
  if (held_out.sum > 0.1 * held_out.rows) {
    text +=
        "Their mean error is over 10%: the timings are noisy, or the model does not suit the "
        "chip.\n";
  }
  std::uint64_t largest = 0;
  for (const Comparison& row : calibration.comparisons) {
    largest = std::max(largest, row.timing.trial.private_bytes());
  }
  text += fmt::format(
      "No timing used more than {} bytes of private memory, so no larger cache was "
      "measured.\n",
      largest);
  if (calibration.cache_outlasts_buffer) {
    text +=
        "A cache holds all of the benchmark's buffer, and was given that size. Measure with a "
        "larger buffer,\nor name the caches with --set.\n";
  }
  return text;
}

}  // namespace tilecast::cli
