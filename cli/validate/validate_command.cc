// Prints each series with its signed errors, and their mean and worst magnitude.
#include "cli/validate/validate_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "bench/validate/measurements.hpp"

namespace tilecast::cli {
namespace {

struct Errors {
  double sum = 0;
  double worst = 0;
  int count = 0;

  void add(double percent) {
    sum += std::abs(percent);
    worst = std::max(worst, std::abs(percent));
    ++count;
  }
  [[nodiscard]] std::string text() const {
    return fmt::format("mean error {:.1f}%, worst {:.1f}%", sum / count, worst);
  }
};

void print_series(const bench::MeasurementSet& series, Errors& all) {
  const emulator::Description chip = emulator::load_chip(series.chip);
  std::cout << fmt::format("{}: {}\n  {:<18}{:>10}{:>10}{:>8}\n", series.chip, series.title,
                           fmt::format("in {}", series.unit), "measured", "emulated", "error");
  const int decimals = std::string_view(series.unit) == "us" ? 2 : 0;
  Errors errors;
  for (const bench::Measurement& point : series.measurements) {
    const double emulated = point.emulate(chip);
    const double percent = 100 * (emulated / point.measured - 1);
    errors.add(percent);
    all.add(percent);
    std::cout << fmt::format("  {:<18}{:>10.{}f}{:>10.{}f}{:>+7.1f}%{}\n", point.what,
                             point.measured, decimals, emulated, decimals, percent,
                             point.calibration ? "  calibration" : "");
  }
  std::cout << "  " << errors.text() << "\n\n";
}

}  // namespace

int validate_command(CommandLine& line) {
  line.epilogue(
      "A point marked 'calibration' was in view when its chip's file was fitted, so it shows that\n"
      "the model can match the chip, not that it predicts it.\n");
  line.parse();
  Errors all;
  for (const bench::MeasurementSet& series : bench::published_measurements())
    print_series(series, all);
  std::cout << "all " << all.count << " points: " << all.text()
            << "\nepiphany is uncalibrated; mesh and torus describe no real chip.\n";
  return 0;
}

}  // namespace tilecast::cli
