// One core's side of a conformance run: its neighbours in a ring, a barrier, and known data.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/text/text.hpp"
#include "mpb/port/port.hpp"

namespace tilecast::mpb::conformance {

// Every MPB is laid out alike, in lines of the greatest length.
inline constexpr std::uint32_t barrier_flag = 0;
inline constexpr std::uint32_t first_flag = 1 * max_line_bytes;
inline constexpr std::uint32_t second_flag = 2 * max_line_bytes;
inline constexpr std::uint32_t area_bytes = 3 * max_line_bytes;
inline constexpr std::uint32_t first_area = 3 * max_line_bytes;
inline constexpr std::uint32_t second_area = first_area + area_bytes;
inline constexpr std::uint32_t least_mpb_bytes = second_area + area_bytes;

using Area = std::array<std::byte, area_bytes>;

/// Patterns differ in every byte if their seeds differ by less than 256.
constexpr Area pattern(std::size_t seed) {
  Area area{};
  for (std::size_t i = 0; i < area.size(); ++i) area[i] = static_cast<std::byte>(seed * 37 + i * 5);
  return area;
}

template <Port P>
class Fixture {
 public:
  explicit Fixture(P& port) : port_(port) {}

  P* operator->() const { return &port_; }

  [[nodiscard]] int cores() const { return port_.chip().cores; }
  [[nodiscard]] int self() const { return port_.core(); }
  [[nodiscard]] int next() const { return (self() + 1) % cores(); }
  [[nodiscard]] int previous() const { return (self() + cores() - 1) % cores(); }

  void begin(const char* requirement) { requirement_ = requirement; }

  template <class... Parts>
  void require(bool holds, const Parts&... otherwise) {
    if (!holds) fail(base::Text(otherwise...));
  }

  void require_same(std::span<const std::byte> seen, const Area& expected, std::string_view what) {
    for (std::size_t i = 0; i < seen.size(); ++i) {
      require(seen[i] == expected[i], what, ": byte ", i, " is ", static_cast<int>(seen[i]),
              " and should be ", static_cast<int>(expected[i]));
    }
  }

  /// A core writes only its own MPB here, so this is safe before the others have checked theirs.
  void barrier() {
    port_.write_flag({{self(), barrier_flag}, ++barriers_});
    for (int core = 0; core < cores(); ++core) wait({{core, barrier_flag}, barriers_});
  }

  FlagValue wait(const Watch& watch) { return port_.wait_any(std::span(&watch, 1)).value; }

  /// A move with the `invalidate` and `drain` that the port's contract requires.
  void move(const Move& move) {
    port_.invalidate();
    port_.move(move);
    if (move.to_address.in_mpb() && !move.then.flag) port_.drain();
  }

  void put(const Area& area, Address to, std::size_t bytes = area_bytes) {
    move({.from_private = area.data(), .to_address = to, .bytes = bytes});
  }

  void require_holds(Address from, const Area& expected, std::string_view what,
                     std::size_t bytes = area_bytes) {
    Area seen{};
    move({.from_address = from, .to_private = seen.data(), .bytes = bytes});
    require_same(std::span(seen).first(bytes), expected, what);
  }

  /// What `core` sends in a round: not what its neighbours send, nor what it sent in the last.
  static Area data_of(int core, std::size_t round) {
    return pattern(static_cast<std::size_t>(core) % 61 + 64 * (round % 4) + 1);
  }

 private:
  [[gnu::noinline]] void fail(const base::Text& reason) {
    port_.fail(base::Text("requirement '", requirement_, "' is not met: ", reason.view()).view());
  }

  P& port_;
  const char* requirement_ = "";
  FlagValue barriers_ = 0;
};

}  // namespace tilecast::mpb::conformance
