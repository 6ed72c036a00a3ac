// The loop for put and get: rank 0 starts transfers between its MPB and its peer's, back to back,
// and then awaits them all. It has the interface of `Rounds`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "bench/loops/workload.hpp"
#include "mpb/port/chip.hpp"
#include "tilecast/tilecast.hpp"

namespace tilecast::bench {

class Bursts {
 public:
  /// Rank 1, or rank 0 itself if it is alone.
  static int peer_in(const Team& team) { return team.size() > 1 ? 1 : 0; }

  /// How many transfers fit side by side. A longer burst reuses the same lines in turn.
  static std::size_t places_in(const Team& team, std::size_t bytes) {
    return team.mpb_available() / (team.size() > 1 ? 1 : 2) / stride_for(bytes);
  }

  /// Collective.
  Bursts(Team& team, const Cell& cell, int burst)
      : team_(team),
        cell_(cell),
        peer_(peer_in(team)),
        requests_(static_cast<std::size_t>(burst)),
        slots_(std::min(requests_.size(), places_in(team, cell.bytes))),
        peer_slot_(peer_ == 0 ? slots_ : 0),
        lines_(team.allocate<std::byte>((peer_slot_ + slots_) * stride_for(cell.bytes))) {}

  void run(std::uint64_t calls, Coverage coverage) {
    for (std::uint64_t made = 0; made < calls; ++made) {
      prepare(coverage);
      call();
      finish(coverage);
    }
  }

  // Checking the data takes both cores and a barrier, so only `Coverage::whole` does it.
  void prepare(Coverage coverage) {
    if (coverage != Coverage::whole) return;
    if (team_.rank() == (putting() ? 0 : peer_)) {
      std::vector<std::byte> data(cell_.bytes);
      for (std::size_t index = 0; index < slots_; ++index) {
        pattern(index).write(data);
        slot(index, !putting()).put(data, team_.rank());
      }
    }
    team_.barrier();
  }

  void call() {
    if (team_.rank() != 0) return;
    std::size_t index = 0;
    for (Request& request : requests_) {
      const Slice<std::byte> own = slot(index, false);
      const Slice<std::byte> remote = slot(index, true);
      request = putting() ? remote.start_put(own, peer_) : remote.start_get(own, peer_);
      if (++index == slots_) index = 0;
    }
    for (Request& request : requests_) request.wait();
  }

  void finish(Coverage coverage) {
    if (coverage != Coverage::whole) return;
    team_.barrier();
    if (team_.rank() == (putting() ? peer_ : 0)) {
      std::vector<std::byte> data(cell_.bytes);
      for (std::size_t index = 0; index < slots_; ++index) {
        slot(index, putting()).get(data, team_.rank());
        if (!pattern(index).fills(data)) report_wrong_data(cell_.op, team_.rank());
      }
    }
    ++round_;
  }

  [[nodiscard]] std::span<const std::byte> memory() const { return lines_.local(); }

 private:
  /// Each transfer starts on a line.
  static std::size_t stride_for(std::size_t bytes) {
    constexpr std::size_t line = mpb::max_line_bytes;
    return std::max(line, (bytes + line - 1) / line * line);
  }

  [[nodiscard]] bool putting() const { return cell_.op == PairOp::put; }
  [[nodiscard]] Pattern pattern(std::size_t index) const {
    return {round_, 0, static_cast<int>(index)};
  }
  [[nodiscard]] Slice<std::byte> slot(std::size_t index, bool remote) const {
    return lines_.slice((index + (remote ? peer_slot_ : 0)) * stride_for(cell_.bytes), cell_.bytes);
  }

  Team& team_;
  Cell cell_;
  int peer_;
  std::vector<Request> requests_;
  std::size_t slots_;
  std::size_t peer_slot_;  ///< The peer's first slot: 0, unless rank 0 is its own peer.
  Buffer<std::byte> lines_;
  std::uint64_t round_ = 0;
};

}  // namespace tilecast::bench
