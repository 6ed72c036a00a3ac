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

  /// How many transfers fit side by side. A longer burst goes round these places.
  static std::size_t places_in(const Team& team, std::size_t bytes) {
    return team.mpb_available() / (team.size() > 1 ? 1 : 2) / stride_for(bytes);
  }

  /// Collective.
  Bursts(Team& team, const Cell& cell, int burst)
      : team_(team),
        cell_(cell),
        peer_(peer_in(team)),
        requests_(static_cast<std::size_t>(burst)),
        places_(std::min(requests_.size(), places_in(team, cell.bytes))),
        far_side_(peer_ == 0 ? places_ : 0),
        lines_(team.allocate<std::byte>((far_side_ + places_) * stride_for(cell.bytes))) {}

  void run(std::uint64_t calls, Extent extent) {
    for (std::uint64_t made = 0; made < calls; ++made) {
      prepare(extent);
      call();
      finish(extent);
    }
  }

  // To look at the data takes both cores and a barrier, so it is all or nothing.
  void prepare(Extent extent) {
    if (extent != Extent::whole) return;
    if (team_.rank() == (putting() ? 0 : peer_)) {
      std::vector<std::byte> data(cell_.bytes);
      for (std::size_t index = 0; index < places_; ++index) {
        pattern(index).write(data);
        place(index, !putting()).put(data, team_.rank());
      }
    }
    team_.barrier();
  }

  void call() {
    if (team_.rank() != 0) return;
    std::size_t index = 0;
    for (Request& request : requests_) {
      const Slice<std::byte> own = place(index, false);
      const Slice<std::byte> far = place(index, true);
      request = putting() ? far.start_put(own, peer_) : far.start_get(own, peer_);
      if (++index == places_) index = 0;
    }
    for (Request& request : requests_) request.wait();
  }

  void finish(Extent extent) {
    if (extent != Extent::whole) return;
    team_.barrier();
    if (team_.rank() == (putting() ? peer_ : 0)) {
      std::vector<std::byte> data(cell_.bytes);
      for (std::size_t index = 0; index < places_; ++index) {
        place(index, putting()).get(data, team_.rank());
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

  [[nodiscard]] bool putting() const { return cell_.op == Operation::put; }
  [[nodiscard]] Pattern pattern(std::size_t index) const {
    return {round_, 0, static_cast<int>(index)};
  }
  [[nodiscard]] Slice<std::byte> place(std::size_t index, bool far) const {
    return lines_.slice((index + (far ? far_side_ : 0)) * stride_for(cell_.bytes), cell_.bytes);
  }

  Team& team_;
  Cell cell_;
  int peer_;
  std::vector<Request> requests_;
  std::size_t places_;
  std::size_t far_side_;  ///< The peer's first place, which differs only if rank 0 is its own peer.
  Buffer<std::byte> lines_;
  std::uint64_t round_ = 0;
};

}  // namespace tilecast::bench
