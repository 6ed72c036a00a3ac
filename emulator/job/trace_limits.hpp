// Which part of a job its trace shows. It is plain data, and passes through the job's segment.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "mpb/port/costs.hpp"

namespace tilecast::emulator {

struct TimeSpan {
  mpb::Picoseconds from = 0;
  mpb::Picoseconds until = INT64_MAX;
};

/// With no cores added it shows all, and likewise with no names. Adding may throw
/// `std::invalid_argument`.
class TraceLimits {
 public:
  /// Such as 3 or 8-15.
  void add_cores(std::string_view text);
  /// Of a call or a region.
  void add_name(std::string_view name);

  [[nodiscard]] bool shows_core(int core) const;
  /// The highest that was added, or -1.
  [[nodiscard]] int last_core() const;
  [[nodiscard]] std::vector<std::string_view> names() const;
  [[nodiscard]] bool limits_anything() const {
    return range_count_ > 0 || name_bytes_ > 0 || time.from > 0 || time.until < TimeSpan().until;
  }

  TimeSpan time;

 private:
  struct CoreRange {
    int first = 0;
    int last = 0;
  };

  std::array<CoreRange, 64> ranges_{};
  std::size_t range_count_ = 0;
  std::array<char, 1024> names_{};  ///< Each with its null.
  std::size_t name_bytes_ = 0;
};

}  // namespace tilecast::emulator
