// The port through which a tile's MPBs serve every access.
//
// On a real chip, cores on other tiles poll a flag here while they wait. In the emulator they
// sleep, and their polls count as a steady load on the port. Each has one poll in flight, so the
// port's queue holds at most one poll for each.
#pragma once

#include <algorithm>
#include <cstdint>

#include "emulator/network/resource.hpp"

namespace tilecast::emulator {

class MpbPort {
 public:
  /// Counts so many more waiting cores, or fewer if it is negative. Each polls once in a `period`,
  /// and a poll occupies the port for `service`.
  void add_pollers(int count, Picoseconds service, Picoseconds period) {
    load_ += count * (service * full_load / period);
    round_ += count * service;
  }

  void serve(Packet& packet, Picoseconds duration, std::uint32_t bytes) {
    if (round_ == 0 || !packet.contends) return packet.pass(resource_, duration, bytes);
    serve_among_polls(packet, duration, bytes);
  }

  [[nodiscard]] const Usage& usage() const { return resource_.usage(); }

 private:
  static constexpr std::int64_t full_load = 1 << 16;

  [[gnu::noinline]] void serve_among_polls(Packet& packet, Picoseconds duration,
                                           std::uint32_t bytes) {
    // If the polls exceed the port's capacity they form a backlog, which an access waits behind.
    const Picoseconds backlog = load_ > full_load ? round_ - round_ * full_load / load_ : 0;
    // The polls that arrive during an access are served before the next one.
    const Picoseconds polls = std::min(duration * std::min(load_, full_load) / full_load, round_);
    packet.delay(backlog);
    const Picoseconds start = resource_.reserve(packet.now, packet.head, duration + polls);
    resource_.count(bytes, duration, backlog + start - packet.head);
    packet.queued += start - packet.head;
    packet.head = start;
    packet.serialise(duration);
  }

  [[no_unique_address]] Resource resource_;
  std::int64_t load_ = 0;  ///< In parts of `full_load`.
  Picoseconds round_ = 0;  ///< The time to serve one poll of each poller.
};

}  // namespace tilecast::emulator
