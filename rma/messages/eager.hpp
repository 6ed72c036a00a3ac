// The eager protocol, for native jobs with large MPBs. A small message goes straight into a mailbox
// that the receiver keeps for its sender. Its header fills one cell and holds up to 40 bytes
// inline; a longer payload goes to the mailbox's ring buffer. A sender never waits for a mailbox:
// what does not fit at once goes through the control line instead.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "base/memory/arena.hpp"
#include "rma/messages/control_line.hpp"
#include "rma/messages/layout.hpp"
#include "rma/messages/message_op.hpp"

namespace tilecast::rma::messages {

/// The rest of a cell, whose flag counts the messages from this sender. It has no initialisers, so
/// that the copies reserved for a core that never sends stay untouched and cost no memory.
struct EagerHeader {
  static constexpr std::size_t inline_bytes = 40;

  std::uint64_t context;
  /// One word, because a load that spans two recent stores stalls until all earlier stores finish.
  std::uint64_t tag_and_bytes;
  /// The message, or else the offset of its payload in the ring buffer.
  std::array<std::byte, inline_bytes> inline_data;

  [[nodiscard]] int tag() const { return static_cast<int>(tag_and_bytes >> 32U); }
  [[nodiscard]] std::uint32_t bytes() const { return static_cast<std::uint32_t>(tag_and_bytes); }
  [[nodiscard]] Arrival arrival_from(int sender) const {
    return {.core = sender, .tag = tag(), .bytes = bytes()};
  }
};
static_assert(mpb::flag_bytes + sizeof(EagerHeader) == MessageLayout::cell_bytes);

/// Copies inline data as words, the last of which may overlap. A call of memcpy would take longer,
/// and every short message is copied twice.
[[gnu::always_inline]] inline void copy_inline(std::byte* to, const std::byte* from,
                                               std::size_t bytes) {
  constexpr std::size_t word = 8;
  if (bytes < word) {
    for (std::size_t at = 0; at < word - 1 && at < bytes; ++at) to[at] = from[at];
    return;
  }
  for (std::size_t at = 0; at < EagerHeader::inline_bytes - word && at + word < bytes; at += word) {
    __builtin_memcpy(to + at, from + at, word);
  }
  __builtin_memcpy(to + bytes - word, from + bytes - word, word);
}

template <mpb::Port P>
class EagerSender {
 public:
  EagerSender(P& port, const MessageLayout& layout, base::Arena& arena, mpb::FlagValue first_count)
      : port_(port), layout_(layout) {
    if (!layout.has_mailboxes()) return;
    const auto cores = static_cast<std::size_t>(port.chip().cores);
    mailboxes_ = allocate_array<Mailbox>(port, arena, cores);
    starts_ = allocate_array<std::uint32_t>(port, arena, cores * layout.cells());
    for (Mailbox& box : mailboxes_) box.sent = box.released = first_count;
  }

  /// False if the message does not fit now.
  bool try_send(const Envelope& to, std::span<const std::byte> data) {
    const bool separate = data.size() > EagerHeader::inline_bytes;
    if (separate && data.size() > layout_.eager_bytes() / 2) return false;
    Mailbox& box = mailboxes_[static_cast<std::size_t>(to.core)];
    const auto bytes = static_cast<std::uint32_t>(data.size());
    const std::uint32_t end = separate ? payload_end(box, bytes) : box.end;
    if (!has_space(to.core, end)) return false;

    EagerHeader header{.context = to.context,
                       .tag_and_bytes = static_cast<std::uint64_t>(to.tag) << 32U | bytes,
                       .inline_data = {}};
    if (separate) {
      const std::uint64_t offset = payload_offset(end);
      __builtin_memcpy(header.inline_data.data(), &offset, sizeof offset);
      move(port_, {.from_private = data.data(),
                   .to_address =
                       layout_.payloads(to.core, port_.core()) + static_cast<std::size_t>(offset),
                   .bytes = bytes});
    } else {
      copy_inline(header.inline_data.data(), data.data(), data.size());
    }
    write_line(port_, {layout_.cell(to.core, port_.core(), box.sent), box.sent + 1}, &header,
               sizeof(EagerHeader));
    payload_start(to.core, box.sent++) = box.end;
    box.end = end;
    prefetch_next(to.core, separate ? bytes : 0);
    return true;
  }

 private:
  struct Mailbox {
    mpb::FlagValue sent = 0;
    mpb::FlagValue released = 0;  ///< As last read.
    std::uint32_t end = 0;        ///< Counts payload bytes, and wraps.
  };

  [[nodiscard]] std::uint32_t whole_lines(std::uint32_t bytes) const {
    return (bytes + layout_.line() - 1) & ~(layout_.line() - 1);
  }

  /// A payload skips the end of the ring buffer rather than wrap round it.
  [[nodiscard]] std::uint32_t payload_end(const Mailbox& box, std::uint32_t bytes) const {
    const std::uint32_t left = layout_.eager_bytes() - (box.end & (layout_.eager_bytes() - 1));
    return box.end + (bytes > left ? left : 0) + whole_lines(bytes);
  }

  /// The ring buffer fills downwards. A reader's cache prefetches upwards, and would otherwise pull
  /// the next payload's lines away from their writer.
  [[nodiscard]] std::uint32_t payload_offset(std::uint32_t end) const {
    return (0 - end) & (layout_.eager_bytes() - 1);
  }

  /// While this message travels, prefetches for writing the lines that another of its size would
  /// use.
  void prefetch_next(int core, std::uint32_t bytes) {
    if constexpr (P::capabilities.coherent) {
      const Mailbox& box = mailboxes_[static_cast<std::size_t>(core)];
      port_.expect_write(layout_.cell(core, port_.core(), box.sent), MessageLayout::cell_bytes);
      if (bytes == 0 || bytes > mpb::max_prefetch_bytes) return;
      const std::uint32_t end = payload_end(box, bytes);
      if (!has_space(core, end)) return;
      port_.expect_write(layout_.payloads(core, port_.core()) + payload_offset(end), bytes);
    }
  }

  /// `Mailbox::end` as it was before message `count`.
  std::uint32_t& payload_start(int core, mpb::FlagValue count) {
    return starts_[static_cast<std::size_t>(core) * layout_.cells() + layout_.cell_index(count)];
  }

  bool has_space(int core, std::uint32_t end) {
    if (fits(core, end)) return true;
    const mpb::FlagValue released = port_.read_flag(layout_.released(core, port_.core()));
    mailboxes_[static_cast<std::size_t>(core)].released = released;
    return fits(core, end);
  }

  bool fits(int core, std::uint32_t end) {
    const Mailbox& box = mailboxes_[static_cast<std::size_t>(core)];
    if (box.sent == box.released) return true;
    return box.sent - box.released < layout_.cells() &&
           end - payload_start(core, box.released) <= layout_.eager_bytes();
  }

  P& port_;
  const MessageLayout& layout_;
  std::span<Mailbox> mailboxes_;
  std::span<std::uint32_t> starts_;
};

/// Messages are received in any order, and their cells are released in the order of arrival.
template <mpb::Port P>
class EagerReceiver {
 public:
  EagerReceiver(P& port, const MessageLayout& layout, base::Arena& arena,
                mpb::FlagValue first_count)
      : port_(port), layout_(layout) {
    if (!layout.has_mailboxes()) return;
    const auto cores = static_cast<std::size_t>(port.chip().cores);
    mailboxes_ = allocate_array<Mailbox>(port, arena, cores);
    headers_ = allocate_array<EagerHeader>(port, arena, cores * layout.cells());
    for (Mailbox& box : mailboxes_) box.arrived = box.released = box.published = first_count;
  }

  [[nodiscard]] bool has_unmatched(int sender) { return mailbox(sender).unmatched != 0; }

  [[nodiscard]] mpb::Watch next_header(int sender) {
    const mpb::FlagValue count = mailbox(sender).arrived;
    return {layout_.cell(port_.core(), sender, count), count + 1};
  }

  /// Copies the next header to private memory. Its flag must be the one that was read last.
  void read_header(int sender) {
    Mailbox& from = mailbox(sender);
    read_payload(port_, layout_.cell(port_.core(), sender, from.arrived),
                 &header(sender, from.arrived), sizeof(EagerHeader));
    from.unmatched |= std::uint64_t{1} << (from.arrived++ - from.released);
  }

  void collect(int sender) {
    for (mpb::Watch watch = next_header(sender); watch.met_by(port_.read_flag(watch.flag));
         watch = next_header(sender)) {
      read_header(sender);
    }
  }

  /// The sequence number of the oldest collected message that has the wanted context and tag.
  [[nodiscard]] std::optional<mpb::FlagValue> find(int sender, const Envelope& wanted) {
    const Mailbox& from = mailbox(sender);
    for (std::uint64_t rest = from.unmatched; rest != 0; rest &= rest - 1) {
      const mpb::FlagValue count = from.released + static_cast<unsigned>(std::countr_zero(rest));
      const EagerHeader& found = header(sender, count);
      if (wants_tag(wanted, found.context, found.tag())) return count;
    }
    return std::nullopt;
  }

  [[nodiscard]] Arrival describe(int sender, mpb::FlagValue count) {
    return header(sender, count).arrival_from(sender);
  }

  Arrival receive(int sender, mpb::FlagValue count, const Envelope& wanted,
                  std::span<std::byte> data) {
    const Arrival arrival = copy_out(sender, header(sender, count), wanted, data);
    Mailbox& from = mailbox(sender);
    from.unmatched &= ~(std::uint64_t{1} << (count - from.released));
    for (; from.released != from.arrived && (from.unmatched & 1) == 0; ++from.released) {
      from.unmatched >>= 1;
    }
    publish_released(sender);
    return arrival;
  }

  /// `read_header` and `receive` in one, for a mailbox with no older unmatched message. Empty if
  /// the message is not the wanted one.
  std::optional<Arrival> receive_next(int sender, const Envelope& wanted,
                                      std::span<std::byte> data) {
    Mailbox& from = mailbox(sender);
    EagerHeader next;
    read_payload(port_, layout_.cell(port_.core(), sender, from.arrived), &next, sizeof next);
    if (!wants_tag(wanted, next.context, next.tag())) {
      read_header(sender);
      return std::nullopt;
    }
    const Arrival arrival = copy_out(sender, next, wanted, data);
    from.released = ++from.arrived;
    publish_released(sender);
    return arrival;
  }

 private:
  struct Mailbox {
    mpb::FlagValue arrived = 0;
    mpb::FlagValue released = 0;
    mpb::FlagValue published = 0;
    std::uint64_t unmatched = 0;    ///< Bit i stands for message `released` + i.
    std::uint32_t freed_bytes = 0;  ///< Since `published`.
  };

  Mailbox& mailbox(int sender) { return mailboxes_[static_cast<std::size_t>(sender)]; }

  EagerHeader& header(int sender, mpb::FlagValue count) {
    return headers_[static_cast<std::size_t>(sender) * layout_.cells() + layout_.cell_index(count)];
  }

  Arrival copy_out(int sender, const EagerHeader& found, const Envelope& wanted,
                   std::span<std::byte> data) {
    const Arrival arrival = found.arrival_from(sender);
    check_fit(port_, wanted, data, arrival);
    const std::size_t bytes = std::min(arrival.bytes, data.size());
    if (arrival.bytes > EagerHeader::inline_bytes) {
      std::uint64_t offset = 0;
      __builtin_memcpy(&offset, found.inline_data.data(), sizeof offset);
      move(port_, {.from_address =
                       layout_.payloads(port_.core(), sender) + static_cast<std::size_t>(offset),
                   .to_private = data.data(),
                   .bytes = bytes});
      mailbox(sender).freed_bytes += found.bytes();
    } else {
      copy_inline(data.data(), found.inline_data.data(), bytes);
    }
    return arrival;
  }

  /// To save writes, the sender is told only when a quarter of the mailbox has come free.
  void publish_released(int sender) {
    Mailbox& from = mailbox(sender);
    if (from.released - from.published < layout_.cells() / 4 &&
        from.freed_bytes <= layout_.eager_bytes() / 4) {
      return;
    }
    from.published = from.released;
    from.freed_bytes = 0;
    port_.write_flag({layout_.released(port_.core(), sender), from.released});
  }

  P& port_;
  const MessageLayout& layout_;
  std::span<Mailbox> mailboxes_;
  std::span<EagerHeader> headers_;
};

}  // namespace tilecast::rma::messages
