// How a core learns which of many mailboxes have packets, without reading them all. After each
// packet, the sender writes its count of packets to a place of its own at the receiver, and then
// writes the receiver's one doorbell.
//
// No two writes of a doorbell have the same value, and nobody clears it. So a receiver that finds
// it changed reads all counts, and misses nothing however many senders have overwritten each other.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "rma/access/access.hpp"
#include "rma/channel/ring.hpp"
#include "rma/messages/flag_poller.hpp"
#include "rma/messages/layout.hpp"

namespace tilecast::rma::messages {

template <mpb::Port P>
class Doorbell {
 public:
  Doorbell(P& port, const MessageLayout& layout) : port_(port), layout_(layout) {}

  [[gnu::noinline]] void ring(int receiver, Sequence packets) {
    const mpb::Address place = layout_.count(receiver, port_.core());
    const auto count = static_cast<std::byte>(packets);
    if (layout_.count_bytes() > 1) {
      port_.write_flag({place, packets});
    } else if constexpr (P::capabilities.coherent) {
      port_.write_flag_byte(place, count);
    } else {
      move(port_, {.from_private = &count,
                   .to_address = place,
                   .bytes = 1,
                   .registers = mpb::Registers::source});
    }
    const auto self = static_cast<mpb::FlagValue>(port_.core());
    port_.write_flag({MessageLayout::doorbell(receiver), ++rings_ << 24U | self});
  }

  [[nodiscard]] mpb::Watch rung() const {
    return {MessageLayout::doorbell(port_.core()), seen_, mpb::Until::different};
  }

  /// If it has been rung, calls `visit` with each core and the low byte of its count.
  template <class Visit>
  void answer(FlagPoller<P>& poller, Visit visit) {
    const auto value = poller.poll(rung());
    if (!value) return;
    seen_ = *value;
    const int cores = port_.chip().cores;
    const std::uint32_t stride = layout_.count_bytes();
    for (int first = 0; first < cores; first += batch) {
      const int count = std::min(batch, cores - first);
      const auto bytes = static_cast<std::size_t>(count) * stride;
      std::array<mpb::FlagValue, batch> words;
      read(layout_.count(port_.core(), first), words.data(), bytes);
      const auto* const counts = reinterpret_cast<const std::uint8_t*>(words.data());
      for (int i = 0; i < count; ++i)
        visit(first + i, counts[static_cast<std::size_t>(i) * stride]);
    }
  }

 private:
  static constexpr int batch = 128;

  /// Senders write meanwhile. In coherent memory only flag reads may race with them.
  void read(mpb::Address first, mpb::FlagValue* words, std::size_t bytes) {
    if constexpr (P::capabilities.coherent) {
      for (std::size_t at = 0; at < bytes; at += mpb::flag_bytes) {
        *words++ = port_.read_flag(first + at);
      }
    } else {
      move(port_, {.from_address = first,
                   .to_private = reinterpret_cast<std::byte*>(words),
                   .bytes = bytes,
                   .registers = mpb::Registers::target});
    }
  }

  P& port_;
  const MessageLayout& layout_;
  mpb::FlagValue rings_ = 0;
  mpb::FlagValue seen_ = 0;
};

}  // namespace tilecast::rma::messages
