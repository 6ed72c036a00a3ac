// The short cut where MPBs have room: a small message goes straight into a mailbox that the
// receiver keeps for its sender. Flag, label and a few bytes share one cell; more go in a parcel.
// Nobody waits for a mailbox: what does not fit at once goes by way of the desk.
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

/// The payload of a cell, whose flag counts the messages of its pair. It has no initialisers, so
/// that the copies of a core which never writes cost no memory.
struct Letter {
  static constexpr std::size_t body_bytes = 40;

  std::uint64_t context;
  /// One word, because a host cannot load two fresh stores as one until all before them are done.
  std::uint64_t tag_and_bytes;
  /// The message, or else where its parcel begins.
  std::array<std::byte, body_bytes> body;

  [[nodiscard]] int tag() const { return static_cast<int>(tag_and_bytes >> 32U); }
  [[nodiscard]] std::uint32_t bytes() const { return static_cast<std::uint32_t>(tag_and_bytes); }
  [[nodiscard]] Arrival arrival_from(int sender) const {
    return {.core = sender, .tag = tag(), .bytes = bytes()};
  }
};
static_assert(mpb::flag_bytes + sizeof(Letter) == MessageLayout::cell_bytes);

/// Copies a letter's body as words, the last of which may overlap. A call of memcpy would take
/// longer, and lies on the path of every short message twice.
[[gnu::always_inline]] inline void copy_body(std::byte* to, const std::byte* from,
                                             std::size_t bytes) {
  constexpr std::size_t word = 8;
  if (bytes < word) {
    for (std::size_t at = 0; at < word - 1 && at < bytes; ++at) to[at] = from[at];
    return;
  }
  for (std::size_t at = 0; at < Letter::body_bytes - word && at + word < bytes; at += word) {
    __builtin_memcpy(to + at, from + at, word);
  }
  __builtin_memcpy(to + bytes - word, from + bytes - word, word);
}

template <mpb::Port P>
class Outboxes {
 public:
  Outboxes(P& port, const MessageLayout& layout, base::Arena& arena, mpb::FlagValue first_count)
      : port_(port), layout_(layout) {
    if (!layout.has_mailboxes()) return;
    const auto cores = static_cast<std::size_t>(port.chip().cores);
    boxes_ = take_array<Box>(port, arena, cores);
    starts_ = take_array<std::uint32_t>(port, arena, cores * layout.cells());
    for (Box& box : boxes_) box.sent = box.released = first_count;
  }

  /// False if the message does not fit now.
  bool post(const Envelope& to, std::span<const std::byte> data) {
    const bool parcel = data.size() > Letter::body_bytes;
    if (parcel && data.size() > layout_.parcel_bytes() / 2) return false;
    Box& box = boxes_[static_cast<std::size_t>(to.core)];
    const auto bytes = static_cast<std::uint32_t>(data.size());
    const std::uint32_t end = parcel ? parcel_end(box, bytes) : box.end;
    if (!has_room(to.core, end)) return false;

    Letter letter{.context = to.context,
                  .tag_and_bytes = static_cast<std::uint64_t>(to.tag) << 32U | bytes,
                  .body = {}};
    if (parcel) {
      const std::uint64_t offset = parcel_offset(end);
      __builtin_memcpy(letter.body.data(), &offset, sizeof offset);
      move(port_,
           {.from_private = data.data(),
            .to_mpb = layout_.parcels(to.core, port_.core()) + static_cast<std::size_t>(offset),
            .bytes = bytes});
    } else {
      copy_body(letter.body.data(), data.data(), data.size());
    }
    write_line(port_, {layout_.cell(to.core, port_.core(), box.sent), box.sent + 1}, &letter,
               sizeof(Letter));
    start(to.core, box.sent++) = box.end;
    box.end = end;
    expect_another(to.core, parcel ? bytes : 0);
    return true;
  }

 private:
  struct Box {
    mpb::FlagValue sent = 0;
    mpb::FlagValue released = 0;  ///< As last read.
    std::uint32_t end = 0;        ///< Counts parcel bytes, and wraps.
  };

  [[nodiscard]] std::uint32_t whole_lines(std::uint32_t bytes) const {
    return (bytes + layout_.line() - 1) & ~(layout_.line() - 1);
  }

  /// A parcel skips the end of the ring rather than wrap round it.
  [[nodiscard]] std::uint32_t parcel_end(const Box& box, std::uint32_t bytes) const {
    const std::uint32_t left = layout_.parcel_bytes() - (box.end & (layout_.parcel_bytes() - 1));
    return box.end + (bytes > left ? left : 0) + whole_lines(bytes);
  }

  /// The ring runs downwards. A reader's cache fetches ahead upwards, and would otherwise take the
  /// lines of the next parcel from its writer.
  [[nodiscard]] std::uint32_t parcel_offset(std::uint32_t end) const {
    return (0 - end) & (layout_.parcel_bytes() - 1);
  }

  /// Takes the lines of a like message out of the receiver's cache, while the last one travels.
  void expect_another(int core, std::uint32_t bytes) {
    if constexpr (mpb::Coherent<P>) {
      const Box& box = boxes_[static_cast<std::size_t>(core)];
      port_.expect_write(layout_.cell(core, port_.core(), box.sent), MessageLayout::cell_bytes);
      if (bytes == 0 || bytes > mpb::longest_expected) return;
      const std::uint32_t end = parcel_end(box, bytes);
      if (!has_room(core, end)) return;
      port_.expect_write(layout_.parcels(core, port_.core()) + parcel_offset(end), bytes);
    }
  }

  /// `Box::end` as it was before message `count`.
  std::uint32_t& start(int core, mpb::FlagValue count) {
    return starts_[static_cast<std::size_t>(core) * layout_.cells() + layout_.cell_index(count)];
  }

  bool has_room(int core, std::uint32_t end) {
    if (fits(core, end)) return true;
    const mpb::FlagValue released = port_.read_flag(layout_.released(core, port_.core()));
    boxes_[static_cast<std::size_t>(core)].released = released;
    return fits(core, end);
  }

  bool fits(int core, std::uint32_t end) {
    const Box& box = boxes_[static_cast<std::size_t>(core)];
    if (box.sent == box.released) return true;
    return box.sent - box.released < layout_.cells() &&
           end - start(core, box.released) <= layout_.parcel_bytes();
  }

  P& port_;
  const MessageLayout& layout_;
  std::span<Box> boxes_;
  std::span<std::uint32_t> starts_;
};

/// Letters are taken in any order, and their cells are released in the order of arrival.
template <mpb::Port P>
class Inboxes {
 public:
  Inboxes(P& port, const MessageLayout& layout, base::Arena& arena, mpb::FlagValue first_count)
      : port_(port), layout_(layout) {
    if (!layout.has_mailboxes()) return;
    const auto cores = static_cast<std::size_t>(port.chip().cores);
    boxes_ = take_array<Box>(port, arena, cores);
    letters_ = take_array<Letter>(port, arena, cores * layout.cells());
    for (Box& box : boxes_) box.arrived = box.released = box.published = first_count;
  }

  [[nodiscard]] bool has_letters(int sender) { return box(sender).untaken != 0; }

  [[nodiscard]] mpb::Watch next_letter(int sender) {
    const mpb::FlagValue count = box(sender).arrived;
    return {layout_.cell(port_.core(), sender, count), count + 1};
  }

  /// Copies the next letter, whose flag must be the one that was read last.
  void accept(int sender) {
    Box& from = box(sender);
    read_payload(port_, layout_.cell(port_.core(), sender, from.arrived),
                 &letter(sender, from.arrived), sizeof(Letter));
    from.untaken |= std::uint64_t{1} << (from.arrived++ - from.released);
  }

  void collect(int sender) {
    for (mpb::Watch watch = next_letter(sender); watch.met_by(port_.read_flag(watch.flag));
         watch = next_letter(sender)) {
      accept(sender);
    }
  }

  /// The number of the oldest collected letter with a wanted label.
  [[nodiscard]] std::optional<mpb::FlagValue> find(int sender, const Envelope& wanted) {
    const Box& from = box(sender);
    for (std::uint64_t rest = from.untaken; rest != 0; rest &= rest - 1) {
      const mpb::FlagValue count = from.released + static_cast<unsigned>(std::countr_zero(rest));
      const Letter& found = letter(sender, count);
      if (wants_label(wanted, found.context, found.tag())) return count;
    }
    return std::nullopt;
  }

  [[nodiscard]] Arrival describe(int sender, mpb::FlagValue count) {
    return letter(sender, count).arrival_from(sender);
  }

  Arrival take(int sender, mpb::FlagValue count, const Envelope& wanted,
               std::span<std::byte> data) {
    const Arrival arrival = open(sender, letter(sender, count), wanted, data);
    Box& from = box(sender);
    from.untaken &= ~(std::uint64_t{1} << (count - from.released));
    for (; from.released != from.arrived && (from.untaken & 1) == 0; ++from.released) {
      from.untaken >>= 1;
    }
    report_room(sender);
    return arrival;
  }

  /// As `accept` and then `take`, if that letter is wanted and no older one is left.
  std::optional<Arrival> accept_only_letter(int sender, const Envelope& wanted,
                                            std::span<std::byte> data) {
    Box& from = box(sender);
    Letter next;
    read_payload(port_, layout_.cell(port_.core(), sender, from.arrived), &next, sizeof next);
    if (!wants_label(wanted, next.context, next.tag())) {
      accept(sender);
      return std::nullopt;
    }
    const Arrival arrival = open(sender, next, wanted, data);
    from.released = ++from.arrived;
    report_room(sender);
    return arrival;
  }

 private:
  struct Box {
    mpb::FlagValue arrived = 0;
    mpb::FlagValue released = 0;
    mpb::FlagValue published = 0;
    std::uint64_t untaken = 0;      ///< Bit i stands for letter `released` + i.
    std::uint32_t freed_bytes = 0;  ///< Since `published`.
  };

  Box& box(int sender) { return boxes_[static_cast<std::size_t>(sender)]; }

  Letter& letter(int sender, mpb::FlagValue count) {
    return letters_[static_cast<std::size_t>(sender) * layout_.cells() + layout_.cell_index(count)];
  }

  Arrival open(int sender, const Letter& found, const Envelope& wanted, std::span<std::byte> data) {
    const Arrival arrival = found.arrival_from(sender);
    check_fit(port_, wanted, data, arrival);
    const std::size_t bytes = std::min(arrival.bytes, data.size());
    if (arrival.bytes > Letter::body_bytes) {
      std::uint64_t offset = 0;
      __builtin_memcpy(&offset, found.body.data(), sizeof offset);
      move(port_,
           {.from_mpb = layout_.parcels(port_.core(), sender) + static_cast<std::size_t>(offset),
            .to_private = data.data(),
            .bytes = bytes});
      box(sender).freed_bytes += found.bytes();
    } else {
      copy_body(data.data(), found.body.data(), bytes);
    }
    return arrival;
  }

  /// The sender hears of it only when a quarter of the mailbox has come free.
  void report_room(int sender) {
    Box& from = box(sender);
    if (from.released - from.published < layout_.cells() / 4 &&
        from.freed_bytes <= layout_.parcel_bytes() / 4) {
      return;
    }
    from.published = from.released;
    from.freed_bytes = 0;
    port_.write_flag({layout_.released(port_.core(), sender), from.released});
  }

  P& port_;
  const MessageLayout& layout_;
  std::span<Box> boxes_;
  std::span<Letter> letters_;
};

}  // namespace tilecast::rma::messages
