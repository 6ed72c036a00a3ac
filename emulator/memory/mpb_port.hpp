// The port through which a tile's MPBs serve every access.
//
// Cores that wait for a flag here from another tile would poll it. They sleep instead, and their
// polls are a steady load: each has one poll under way, so together they ask for a share of the
// port's time, and can have at most one poll each in its queue.
#pragma once

#include <algorithm>
#include <cstdint>

#include "emulator/network/resource.hpp"

namespace tilecast::emulator {

class MpbPort {
 public:
  /// One waiting core's polls.
  struct Poller {
    Picoseconds service = 0;
    Picoseconds period = 1;
  };

  void add(Poller poller) { change(poller, 1); }
  void remove(Poller poller) { change(poller, -1); }

  void serve(Packet& packet, Picoseconds duration, std::uint32_t bytes) {
    if (round_ == 0 || !packet.contends) return packet.pass(resource_, duration, bytes);
    serve_among_polls(packet, duration, bytes);
  }

  [[nodiscard]] const Usage& usage() const { return resource_.usage(); }

 private:
  static constexpr std::int64_t full_load = 1 << 16;

  [[gnu::noinline]] void serve_among_polls(Packet& packet, Picoseconds duration,
                                           std::uint32_t bytes) {
    // Polls that ask for more than the whole port stand in a queue, which an access must join.
    const Picoseconds backlog = load_ > full_load ? round_ - round_ * full_load / load_ : 0;
    // The polls that arrive during an access are served before the next one.
    const Picoseconds polls = std::min(duration * std::min(load_, full_load) / full_load, round_);
    packet.delay(backlog);
    const Picoseconds start = resource_.book(packet.now, packet.head, duration + polls);
    resource_.count(bytes, duration, backlog + start - packet.head);
    packet.queued += start - packet.head;
    packet.head = start;
    packet.stretch(duration);
  }

  void change(Poller poller, int sign) {
    load_ += sign * (poller.service * full_load / poller.period);
    round_ += sign * poller.service;
  }

  [[no_unique_address]] Resource resource_;
  std::int64_t load_ = 0;  ///< In parts of `full_load`.
  Picoseconds round_ = 0;  ///< The service of one poll of each poller.
};

}  // namespace tilecast::emulator
