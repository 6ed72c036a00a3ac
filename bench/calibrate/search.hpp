// Finds the values of some keys that make the least sum of squared residuals. The emulator's times
// are straight lines in pieces, with steps and plateaus. So Levenberg and Marquardt's method takes
// turns with scans, which try other values of one key and let the others make up for it, and
// with jumps, which do so with slopes taken anew.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "bench/calibrate/fitted_keys.hpp"
#include "bench/calibrate/least_squares.hpp"

namespace tilecast::bench::calibration {

enum class Finding : std::uint8_t {
  determined,  ///< A value to either side fits worse, whatever the other keys are set to.
  loose,       ///< The timings only bound it, or tell only its sum with other keys.
  unchanged,   ///< The starting value fits as well as any.
};

class Search {
 public:
  /// `residuals` runs the emulator with the values that the keys have. Those that they have now are
  /// the starting values.
  Search(std::vector<FittedKey> keys, std::function<Vector()> residuals);

  /// Leaves the keys at the best values found, and returns a finding for each.
  std::vector<Finding> run();

 private:
  struct Point {
    Vector values;
    Vector residuals;
    double loss = 0;
  };
  /// Values, and the loss that the slopes predict for them.
  struct Step {
    Vector values;
    double loss = 0;
  };

  Point evaluate(Vector values);
  void take_slopes();
  [[nodiscard]] Step step_from(const Point& point, double damping,
                               std::optional<std::size_t> fixed) const;
  void descend(int most_steps);
  [[nodiscard]] Vector neutral_values(double packet) const;
  Point with_value(std::size_t key, double value, double goal);
  void scan(std::size_t index);
  void restore_starting_values();
  bool is_determined(std::size_t index);
  [[nodiscard]] bool is_exact() const;
  void scan_and_descend(int most_rounds);
  [[nodiscard]] Vector with_clock(std::string_view clock, double factor) const;
  [[nodiscard]] std::vector<Vector> jumps() const;
  bool jump();

  std::vector<FittedKey> keys_;
  std::function<Vector()> residuals_;
  Vector start_;
  Point best_;
  std::vector<Vector> slopes_;  ///< By key, along its coordinate. Empty for one that has none.
  /// Not at first, when a clock would stand in for widths that are far off.
  bool clocks_move_ = false;
  /// Until the end, widths are powers of two. Others round the times of packets in so many ways
  /// that some would fit by chance.
  bool any_width_ = false;
};

}  // namespace tilecast::bench::calibration
