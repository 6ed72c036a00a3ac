// Each member's credit line, and what this core knows of the others'.
//
// Every chunk that a team ever sends has a sequence number, which both ends compute and which only
// rises. A credit of s is a cumulative acknowledgement: its owner has received all that is meant
// for it below s. Only the owner writes the line, and it is never reset.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "mpb/port/port.hpp"
#include "rma/access/access.hpp"
#include "rma/access/wait_mode.hpp"
#include "rma/channel/ring.hpp"
#include "rma/group/group.hpp"

namespace tilecast::rma {

template <mpb::Port P>
class Credits {
 public:
  /// Every member's line holds `first`.
  Credits(P& port, const Group& group, std::uint32_t line, Sequence first)
      : port_(port), group_(group), line_(line), own_(first), published_(first), floor_(first) {}

  /// Takes effect at the next `publish`, which keeps the write off the critical path.
  void acknowledge(Sequence sequence) { own_ = sequence; }

  void publish() {
    if (own_ == published_) return;
    published_ = own_;
    port_.write_flag({{port_.core(), line_}, own_});
  }

  /// Records that all members have finished everything below `sequence`. A collective that heard
  /// from everyone shows this for free, and spares reading their lines.
  void all_passed(Sequence sequence) { floor_ = sequence; }

  /// After a skip so long that old values would seem to lie ahead.
  void forget() {
    seen_.fill({});
    evicted_ = {};
  }

  /// Records a credit that follows from a chunk which that member sent.
  void infer(int rank, Sequence sequence) {
    LastRead& seen = entry_for(rank);
    if (seen.rank != rank || mpb::reached(sequence, seen.sequence)) seen = {rank, sequence};
  }

  // What this core knows without reading a line.
  [[nodiscard]] bool all_have_passed(Sequence sequence) const {
    return mpb::reached(floor_, sequence);
  }
  [[nodiscard]] bool known_past(int rank, Sequence sequence) const {
    const LastRead& seen = evicted_.rank == rank ? evicted_ : seen_[index_of(rank)];
    return seen.rank == rank && mpb::reached(seen.sequence, sequence);
  }

  bool passed(int rank, Sequence sequence, const WaitMode& mode) {
    if (all_have_passed(sequence) || known_past(rank, sequence)) return true;
    const mpb::Watch watch{{group_.core(rank), line_}, sequence};
    LastRead& seen = entry_for(rank);
    seen = {rank, await(watch, mode)};
    return watch.met_by(seen.sequence);
  }

  /// The flag's value, which meets `watch` if `mode` blocks.
  mpb::FlagValue await(const mpb::Watch& watch, const WaitMode& mode) {
    if (mode.blocks()) publish();  // The core that this one waits for may be waiting for it.
    return mode.await(port_, watch);
  }

 private:
  struct LastRead {
    int rank = -1;
    Sequence sequence = 0;
  };

  [[nodiscard]] std::size_t index_of(int rank) const {
    return static_cast<unsigned>(rank) % seen_.size();
  }

  /// The caller then makes it the entry of `rank`, if it is not.
  LastRead& entry_for(int rank) {
    LastRead& seen = seen_[index_of(rank)];
    if (seen.rank != rank && (seen.rank >= 0 || evicted_.rank == rank)) std::swap(seen, evicted_);
    return seen;
  }

  P& port_;
  const Group& group_;
  std::uint32_t line_;
  Sequence own_;
  Sequence published_;
  Sequence floor_;
  /// A cache, so that memory does not grow with the team. At the full width its size is a prime, or
  /// the neighbours in a column of a grid would evict each other.
  std::array<LastRead, configuration::small ? step_width : step_width + 3> seen_{};
  LastRead evicted_;  ///< So that two peers of a pipeline can share an index.
};

}  // namespace tilecast::rma
