// The words of a timings table, for the benchmark that prints it and for the command that reads it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tilecast::mpb::timings {

inline constexpr int format = 1;
/// Starts each line, which tells the table from whatever else a console shows.
inline constexpr std::string_view line_mark = "timings:";

/// In the order of `Topology::Kind`.
inline constexpr std::array<std::string_view, 4> topology_names = {"shared-memory", "mesh", "torus",
                                                                   "one-way-torus"};

/// FNV-1a of all words before `end`, since a serial line may lose characters.
class Checksum {
 public:
  constexpr void add(std::string_view word) {
    for (const char character : word) mix(character);
    mix(' ');
  }
  [[nodiscard]] constexpr std::uint32_t value() const { return value_; }

 private:
  constexpr void mix(char character) {
    value_ = (value_ ^ static_cast<std::uint8_t>(character)) * 16777619U;
  }

  std::uint32_t value_ = 2166136261U;
};

}  // namespace tilecast::mpb::timings
