// What a dry run's two kinds of hardware have in common: cores with DMA, and cores that copy each
// line themselves.
#pragma once

#include <algorithm>
#include <cstdint>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives {

/// Where a chunk lies.
enum class ChunkPlace : std::uint8_t { cell, slot, memory };

/// Each access begins at `clock`, and advances it to when the core can go on.
class FlagHardware {
 public:
  using Picoseconds = mpb::Picoseconds;

  /// Returns when other cores can see the value.
  virtual Picoseconds write_own_flag(int rank, Picoseconds& clock) = 0;
  virtual void read_flag(int rank, int owner, Picoseconds& clock) = 0;
  /// Counts one more core, or with -1 one fewer, that polls `owner`'s MPB while it waits.
  virtual void add_poller(int count, int rank, int owner) = 0;
  /// The part of `read_flag` that a waiting core has done before the flag is set.
  [[nodiscard]] virtual Picoseconds wait_overhead() const = 0;

 protected:
  ~FlagHardware() = default;
};

/// The load of waiting cores on an MPB's port, as in emulator/memory/mpb_port.hpp.
class PollLoad {
 public:
  using Picoseconds = mpb::Picoseconds;

  /// Each of `count` cores occupies the port for `service` once in a `period`.
  void add(int count, Picoseconds service, Picoseconds period) {
    round_ += count * service;
    load_ += count * (service * full_load / std::max<Picoseconds>(period, 1));
  }

  /// Polls that exceed the port's capacity form a backlog, which each packet waits behind.
  [[nodiscard]] Picoseconds backlog() const {
    return load_ <= full_load ? 0 : round_ - round_ * full_load / load_;
  }

  /// How long the port takes for some packets that need `service` together, with the polls that it
  /// serves between them.
  [[nodiscard]] Picoseconds with_polls(Picoseconds service, Picoseconds packets) const {
    return service + std::min(service * std::min(load_, full_load) / full_load, packets * round_);
  }

 private:
  static constexpr std::int64_t full_load = 1 << 16;

  Picoseconds round_ = 0;  ///< The time to serve one poll of each core.
  std::int64_t load_ = 0;  ///< Their share of the port's time, in parts of `full_load`.
};

inline mpb::Picoseconds lines_of(const Problem& problem, std::size_t bytes) {
  return static_cast<mpb::Picoseconds>(ceil_div<std::size_t>(bytes, problem.chip().line_bytes));
}

/// Combining takes whole cycles.
inline mpb::Picoseconds combine_time(const Problem& problem, std::size_t bytes) {
  const mpb::Picoseconds cycle = problem.chip().costs.combine_cycle;
  const mpb::Picoseconds exact =
      combine_cost(problem) * static_cast<mpb::Picoseconds>(bytes) / problem.chip().line_bytes;
  return ceil_div(exact, cycle) * cycle;
}

}  // namespace tilecast::collectives
