// One core's end of the two mailboxes between it and another: an ordered stream of packets each
// way, which no third core can hold up. A mailbox's cells and its payload bytes are credit rings
// (rma/channel/ring.hpp). Both ends compute where a payload lies, so no packet says it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "rma/channel/ring.hpp"
#include "rma/messages/doorbell.hpp"
#include "rma/messages/layout.hpp"
#include "rma/messages/packet.hpp"

namespace tilecast::rma::messages {

/// Copies a cell's data as words, the last of which may overlap. A call of memcpy would take
/// longer.
[[gnu::always_inline]] inline void copy_inline(std::byte* to, const std::byte* from,
                                               std::size_t bytes) {
  constexpr std::size_t word = 8;
  if (bytes < word) {
    for (std::size_t at = 0; at < word - 1 && at < bytes; ++at) to[at] = from[at];
    return;
  }
  for (std::size_t at = 0; at < mpb::max_line_bytes - 2 * word && at + word < bytes; at += word) {
    __builtin_memcpy(to + at, from + at, word);
  }
  __builtin_memcpy(to + bytes - word, from + bytes - word, word);
}

template <mpb::Port P>
class Connection {
 public:
  Connection(P& port, const MessageLayout& layout, Doorbell<P>& doorbell, int core)
      : port_(port),
        layout_(layout),
        doorbell_(doorbell),
        out_(layout.mailbox(core, port.core())),
        in_(layout.mailbox(port.core(), core)) {}

  /// The words of a mailbox's first line. Only in remote memory are there more than the first.
  enum class Word : std::uint8_t { credit, revoked, promised };
  [[nodiscard]] mpb::Address here(Word word) const { return in_ + offset_of(word); }
  [[nodiscard]] mpb::Address there(Word word) const { return out_ + offset_of(word); }

  // Sending. Each packet needs `has_room` first.

  [[nodiscard]] Sequence sent() const { return sent_.cells; }

  bool has_room(std::uint32_t cells = 1, std::uint32_t payload = 0) {
    if (fits(cells, payload)) return true;
    read_credit();
    return fits(cells, payload);
  }

  /// False while the receiver holds as much unmatched data from this core as it will.
  bool takes_eager() {
    if ((credit_ & refuses_eager) != 0) [[unlikely]]
      read_credit();
    return (credit_ & refuses_eager) == 0;
  }

  [[nodiscard]] mpb::Watch more_credit() const {
    return {here(Word::credit), credit_, mpb::Until::different};
  }

  /// The index under which the receiver knows a context, or else `Packet::contexts`.
  [[nodiscard]] std::uint32_t index_of(std::uint64_t context) const {
    std::uint32_t index = 0;
    while (index < Packet::contexts && sent_contexts_[index] != context) ++index;
    return index;
  }

  /// Sends a packet that gives a context an index. Another packet must follow at once.
  [[gnu::noinline]] std::uint32_t name(std::uint64_t context) {
    const std::uint32_t index = --next_index_ % Packet::contexts;
    sent_contexts_[index] = context;
    write(out_, with_body(&context, sizeof context),
          {.kind = Packet::Kind::context, .context = index});
    return index;
  }

  void send(const Packet& packet) { send_after({}, packet); }

  template <class Body>
  void send(const Packet& packet, const Body& body) {
    static_assert(sizeof(Body) <= 32 - mpb::flag_bytes);
    send_after(with_body(&body, sizeof body), packet);
  }

  /// The data lies in the cell if it fits. Otherwise DMA may still be reading it on return.
  void send_data(const Packet& packet, std::span<const std::byte> data) {
    with_known_space(out_, [&](mpb::Address mailbox) {
      const auto bytes = static_cast<std::uint32_t>(data.size());
      // Two calls, so that the compiler sees which of them travels in the flag's line.
      if (bytes <= layout_.inline_bytes()) {
        const mpb::Address body = cell(mailbox, sent_.cells) + mpb::flag_bytes;
        write(mailbox, {.from_private = data.data(), .to_address = body, .bytes = bytes}, packet);
      } else {
        sent_.bytes = payload_end(sent_.bytes, bytes);
        const mpb::Address place = payload(mailbox, sent_.bytes);
        write(mailbox, {.from_private = data.data(), .to_address = place, .bytes = bytes}, packet);
      }
    });
    announce();
    prefetch_next(payload_for(data.size()));
  }

  /// The packet arrives after the move's data.
  void send_after(const mpb::Move& move, const Packet& packet) {
    write(out_, move, packet);
    announce();
  }

  /// The payload that so much data takes.
  [[nodiscard]] std::uint32_t payload_for(std::size_t bytes) const {
    return bytes > layout_.inline_bytes() ? static_cast<std::uint32_t>(bytes) : 0;
  }

  // Receiving. Once `next_packet` is met, the packet may be read until `pop`.

  [[nodiscard]] Sequence taken() const { return taken_.cells; }
  [[nodiscard]] mpb::Watch next_packet() const {
    return {cell(in_, taken_.cells), Packet::least_flag(taken_.cells)};
  }

  [[nodiscard]] std::uint64_t context_of(const Packet& packet) const {
    return taken_contexts_[packet.context];
  }
  void learn_context(const Packet& packet) {
    taken_contexts_[packet.context] = body<std::uint64_t>();
  }

  template <class Body>
  [[nodiscard]] Body body() const {
    Body body;
    with_known_space(in_, [&](mpb::Address mailbox) {
      move(port_, {.from_address = cell(mailbox, taken_.cells) + mpb::flag_bytes,
                   .to_private = reinterpret_cast<std::byte*>(&body),
                   .bytes = sizeof body,
                   .registers = mpb::Registers::target});
    });
    return body;
  }

  /// Copies as much of the packet's data as fits.
  void read_data(const Packet& packet, std::span<std::byte> target) {
    const std::size_t bytes = std::min<std::size_t>(packet.length, target.size());
    mpb::Address place = cell(in_, taken_.cells) + mpb::flag_bytes;
    if (packet.length > layout_.inline_bytes()) {
      taken_.bytes = payload_end(taken_.bytes, packet.length);
      place = payload(in_, taken_.bytes);
    } else if constexpr (P::capabilities.coherent) {
      using Line = std::array<std::byte, mpb::max_line_bytes - mpb::flag_bytes>;
      if (layout_.line() == mpb::max_line_bytes) {
        return copy_inline(target.data(), body<Line>().data(), bytes);
      }
    }
    if (bytes > 0)
      move(port_, {.from_address = place, .to_private = target.data(), .bytes = bytes});
  }

  /// To save writes, the sender is told only when a part of a ring has come free.
  void pop() {
    ++taken_.cells;
    if (exceeds(taken_, published_, P::capabilities.coherent ? 4 : 2)) publish_credit();
  }

  void refuse_eager(bool refuse) {
    if (refuse == refusing_) return;
    refusing_ = refuse;
    publish_credit();
  }

 private:
  struct Counts {
    Sequence cells = 0;
    Sequence bytes = 0;
  };

  /// A credit is this bit, 31 bits of the count of cells, and 32 of the count of bytes.
  static constexpr mpb::FlagValue refuses_eager = mpb::FlagValue{1} << 63U;
  static constexpr Sequence cell_mask = (Sequence{1} << 31U) - 1;

  static constexpr std::size_t offset_of(Word word) {
    return static_cast<std::size_t>(word) * mpb::flag_bytes;
  }

  [[nodiscard]] mpb::Address cell(mpb::Address mailbox, Sequence sequence) const {
    const std::size_t index = static_cast<std::uint32_t>(sequence) & (layout_.cells() - 1);
    return mailbox + (1 + index) * layout_.line();
  }

  /// A payload skips the end of the ring rather than wrap round it.
  [[nodiscard]] Sequence payload_end(Sequence start, std::uint32_t bytes) const {
    const std::uint32_t ring = layout_.payload_bytes();
    const std::uint32_t left = ring - (static_cast<std::uint32_t>(start) & (ring - 1));
    return start + (bytes > left ? left : 0) + layout_.whole_lines(bytes);
  }

  /// The ring fills downwards. A reader's cache prefetches upwards, and would otherwise pull the
  /// next payload's lines away from their writer.
  [[nodiscard]] mpb::Address payload(mpb::Address mailbox, Sequence end) const {
    const std::size_t offset = static_cast<std::uint32_t>(0 - end) & (layout_.payload_bytes() - 1);
    return mailbox + (std::size_t{1} + layout_.cells()) * layout_.line() + offset;
  }

  [[nodiscard]] bool fits(std::uint32_t cells, std::uint32_t payload) const {
    return may_write(sent_.cells + cells - 1, layout_.cells(), freed_.cells) &&
           (payload == 0 || may_write(payload_end(sent_.bytes, payload) - 1,
                                      layout_.payload_bytes(), freed_.bytes));
  }

  /// True if `later` is ahead by that part of either ring.
  [[nodiscard]] bool exceeds(const Counts& later, const Counts& earlier, std::uint32_t part) const {
    return later.cells - earlier.cells >= layout_.cells() / part ||
           later.bytes - earlier.bytes >= layout_.payload_bytes() / part;
  }

  void read_credit() {
    credit_ = port_.read_flag(here(Word::credit));
    freed_.cells += ((credit_ >> 32U) - freed_.cells) & cell_mask;
    freed_.bytes += static_cast<std::uint32_t>(credit_ - freed_.bytes);
  }

  void publish_credit() {
    published_ = taken_;
    port_.write_flag({there(Word::credit), (refusing_ ? refuses_eager : 0) |
                                               (taken_.cells & cell_mask) << 32U |
                                               static_cast<std::uint32_t>(taken_.bytes)});
  }

  /// While a packet travels, these accesses delay nobody.
  void exchange_credits_early() {
    if (exceeds(taken_, published_, 4)) publish_credit();
    if (exceeds(sent_, freed_, 2)) read_credit();
  }

  [[nodiscard]] mpb::Move with_body(const void* body, std::size_t bytes) const {
    return {.from_private = static_cast<const std::byte*>(body),
            .to_address = cell(out_, sent_.cells) + mpb::flag_bytes,
            .bytes = bytes,
            .registers = mpb::Registers::source};
  }

  /// Natively, a move that the compiler knows to stay in the MPB is a few instructions.
  template <class Access>
  static void with_known_space(mpb::Address mailbox, Access access) {
    if (P::capabilities.coherent && mailbox.in_mpb()) return access({mailbox.core, mailbox.offset});
    access(mailbox);
  }

  void announce() {
    if (!layout_.has_doorbell()) return;
    doorbell_.ring(out_.core, sent_.cells);
    if constexpr (!P::capabilities.coherent) exchange_credits_early();
  }

  void write(mpb::Address mailbox, mpb::Move move, const Packet& packet) {
    move.then = {cell(mailbox, sent_.cells), packet.flag(sent_.cells)};
    ++sent_.cells;
    if (move.bytes == 0) return port_.write_flag(move.then);
    mpb::has<&mpb::Capabilities::dma_ports>(port_) ? start(port_, move) : rma::move(port_, move);
  }

  /// While a message travels, prefetches for writing the lines that another of its size would use.
  void prefetch_next(std::uint32_t bytes) {
    if constexpr (P::capabilities.coherent) {
      port_.expect_write(cell(out_, sent_.cells), layout_.line());
      if (bytes == 0 || bytes > mpb::max_prefetch_bytes || !has_room(1, bytes)) return;
      port_.expect_write(payload(out_, payload_end(sent_.bytes, bytes)), bytes);
    }
  }

  P& port_;
  const MessageLayout& layout_;
  Doorbell<P>& doorbell_;
  mpb::Address out_;
  mpb::Address in_;

  Counts sent_;
  Counts freed_;  ///< As in `credit_`, with all their bits.
  mpb::FlagValue credit_ = 0;
  Counts taken_;
  Counts published_;
  bool refusing_ = false;

  /// The smallest contexts, the world's among them, need no naming. They are replaced last.
  std::uint32_t next_index_ = 0;
  std::array<std::uint64_t, Packet::contexts> sent_contexts_{0, 1, 2, 3, 4, 5, 6, 7};
  std::array<std::uint64_t, Packet::contexts> taken_contexts_ = sent_contexts_;
};

}  // namespace tilecast::rma::messages
