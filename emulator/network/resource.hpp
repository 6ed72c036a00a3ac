// Contention. A resource, such as a link or a port, serves one packet at a time. Packets are sent
// in order of virtual time, and each reserves the earliest free interval at every resource on its
// route, so a reservation far ahead never holds up a packet that gets there sooner.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "mpb/port/costs.hpp"

namespace tilecast::emulator {

using mpb::Picoseconds;

struct Usage {
  std::uint64_t packets = 0;
  std::uint64_t bytes = 0;  ///< Of payload.
  Picoseconds busy = 0;
  Picoseconds queued = 0;  ///< What all packets together waited here.
};

class alignas(64) Resource {
 public:
  /// The start of the first free `duration` at or after `arrival`. No reservation will ever again
  /// ask for a time before `now`.
  Picoseconds reserve(Picoseconds now, Picoseconds arrival, Picoseconds duration) {
    if (arrival > last_.end) {
      if (previous_.end > now) save_previous(now);
      previous_ = std::exchange(last_, {arrival, arrival + duration});
      return arrival;
    }
    if (arrival >= last_.start) return std::exchange(last_.end, last_.end + duration);
    if (previous_.end > now || arrival + duration > last_.start) {
      return reserve_among_others(now, arrival, duration);
    }
    previous_ = {arrival, arrival + duration};
    return arrival;
  }

  /// For a flit that slips between those of other packets. It waits for none of them, and cuts no
  /// gap in two: the latest reservation grows instead, which costs nothing if that is long over.
  void interleave(Picoseconds duration) { last_.end += duration; }

  void count(std::uint32_t bytes, Picoseconds busy, Picoseconds queued) {
    ++usage_.packets;
    usage_.bytes += bytes;
    usage_.busy += busy;
    usage_.queued += queued;
  }
  [[nodiscard]] const Usage& usage() const { return usage_; }
  /// The intervals that it keeps, past ones included.
  [[nodiscard]] std::size_t intervals() const { return earlier_.size() + 2; }

 private:
  struct Interval {
    Picoseconds start = 0;
    Picoseconds end = 0;
  };

  /// Copies `previous_` to `earlier_`.
  void save_previous(Picoseconds now);
  Picoseconds reserve_among_others(Picoseconds now, Picoseconds arrival, Picoseconds duration);
  Picoseconds reserve_in_gap(Picoseconds arrival, Picoseconds duration);

  // In order: `earlier_`, `previous_`, `last_`. Most reservations need only the last two, which
  // share a line of the host's cache with the counts.
  Interval last_;
  Interval previous_;
  Usage usage_;
  std::vector<Interval> earlier_;
};

/// A packet in flight, with cut-through switching: its head moves on as soon as a resource accepts
/// it, and its tail follows at the pace of the slowest resource so far.
struct Packet {
  Picoseconds now = 0;  ///< When it is reserved, which may be before it leaves.
  bool contends = true;
  Picoseconds head = 0;
  Picoseconds tail = 0;
  Picoseconds slowest = 0;  ///< The longest time that it spent in one resource.
  Picoseconds queued = 0;
  Picoseconds stop_since = 0;  ///< When it entered a resource that takes several stages.

  void delay(Picoseconds latency) {
    head += latency;
    tail += latency;
  }
  /// Passes a resource that no other packet uses.
  void serialise(Picoseconds duration) {
    tail = std::max(tail, head + duration);
    slowest = std::max(slowest, duration);
  }
  void pass(Resource& resource, Picoseconds duration, std::uint32_t bytes) {
    const Picoseconds start = admit(resource, head, duration, bytes);
    queued += start - head;
    head = start;
    serialise(duration);
  }
  /// Returns when the resource accepts it.
  Picoseconds admit(Resource& resource, Picoseconds arrival, Picoseconds duration,
                    std::uint32_t bytes) const {
    const Picoseconds start = contends ? resource.reserve(now, arrival, duration) : arrival;
    resource.count(bytes, duration, start - arrival);
    return start;
  }
  /// Store and forward: waits for the tail.
  void await_tail() { head = tail; }
  /// So that one function can time a `Packet` now, or a `Transaction` later.
  template <class Stage>
  void apply(const Stage& stage) {
    stage(*this);
  }

  /// Back pressure, for a packet that left at `start`: the route buffers one packet, and a longer
  /// wait stalls the source.
  [[nodiscard]] Picoseconds source_free(Picoseconds start) const {
    return start + std::max(slowest, queued);
  }
};

}  // namespace tilecast::emulator
