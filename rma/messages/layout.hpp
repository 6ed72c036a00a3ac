// Where messages keep their flags and mailboxes. Every MPB starts with three lines:
//
//   doorbell | filled | credit | natively, in a large MPB: a mailbox for each sender | slots
//
// If the mailboxes are not there, they lie in the reserved part of remote memory:
//
//   a packet count for each sender | a mailbox for each sender
//
// A mailbox is a line of flags, a ring of cells, and a ring of payload bytes. Only its sender
// writes it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "mpb/port/chip.hpp"
#include "mpb/port/move.hpp"
#include "rma/access/access.hpp"

namespace tilecast::rma::messages {

class MessageLayout {
 public:
  constexpr explicit MessageLayout(const mpb::Chip& chip)
      : line_(chip.line_bytes),
        pushes_(chip.capabilities.posted_writes),
        shared_memory_(chip.topology.kind == mpb::Topology::Kind::shared_memory),
        rotates_slots_(shared_memory_ && !chip.oversubscribed()) {
    const auto cores = static_cast<std::uint32_t>(chip.cores);
    const bool large = shared_memory_ && chip.mpb_bytes >= large_mpb_bytes;
    const std::uint32_t share = large ? chip.mpb_bytes / 8 / cores / line_ : 0;
    slots_.offset = flag_lines * line_;
    if (share >= least_mailbox_lines) {
      cells_ = std::min(std::bit_floor(share / 4), max_cells);
      payload_bytes_ = std::min(std::bit_floor(share - 1 - cells_) * line_, max_payload_bytes);
      space_ = mpb::Space::mpb;
      mailboxes_ = slots_.offset;
      slots_.offset += cores * mailbox_bytes();
    } else {
      cells_ = chip.remote_bytes_per_sender() / 4 / line_;
      payload_bytes_ = chip.remote_bytes_per_sender() / 2;
      mailboxes_ = whole_lines(cores * count_bytes());
    }
    if (large) slots_.bytes = std::min(chip.mpb_bytes / 8, max_slot_bytes) / line_ * line_;
  }

  /// Of each MPB.
  [[nodiscard]] constexpr std::uint32_t bytes() const { return slots_.end(); }
  [[nodiscard]] constexpr std::uint32_t line() const { return line_; }
  [[nodiscard]] constexpr std::uint32_t whole_lines(std::uint32_t bytes) const {
    return (bytes + line_ - 1) & ~(line_ - 1);
  }

  // Mailboxes in the MPB are few enough to be polled one by one, and have no doorbell.

  [[nodiscard]] constexpr bool has_doorbell() const { return space_ == mpb::Space::remote; }
  [[nodiscard]] static constexpr mpb::Address doorbell(int receiver) { return {receiver, 0}; }
  /// Posted writes are ordered only if they are flag writes, and those are words.
  [[nodiscard]] constexpr std::uint32_t count_bytes() const {
    return pushes_ ? mpb::flag_bytes : 1;
  }
  [[nodiscard]] constexpr mpb::Address count(int receiver, int sender) const {
    return {receiver, static_cast<std::size_t>(sender) * count_bytes(), mpb::Space::remote};
  }

  [[nodiscard]] constexpr mpb::Address mailbox(int receiver, int sender) const {
    return {receiver, mailboxes_ + static_cast<std::size_t>(sender) * mailbox_bytes(), space_};
  }
  [[nodiscard]] constexpr std::uint32_t mailbox_bytes() const {
    return (1 + cells_) * line_ + payload_bytes_;
  }
  /// Both are powers of two.
  [[nodiscard]] constexpr std::uint32_t cells() const { return cells_; }
  [[nodiscard]] constexpr std::uint32_t payload_bytes() const { return payload_bytes_; }

  /// The longest message that fits in a cell, beside its flag.
  [[nodiscard]] constexpr std::uint32_t inline_bytes() const { return line_ - mpb::flag_bytes; }
  [[nodiscard]] constexpr std::uint32_t eager_bytes() const { return payload_bytes_ / 2; }

  /// True if a blocking send should take slots rather than the mailbox. Where a core copies each
  /// line to off-chip memory itself, that is slower from the fifth line on, or with a reply.
  [[nodiscard]] constexpr bool prefers_slots(std::size_t bytes, bool synchronous) const {
    if (pushes_ || bytes == 0) return false;
    return bytes > eager_bytes() || (!shared_memory_ && (synchronous || bytes > 4 * line_));
  }

  // The flags of the one message that is passing through a sender's slots.
  [[nodiscard]] constexpr mpb::Address filled(int sender) const { return {sender, line_}; }
  [[nodiscard]] constexpr mpb::Address credit(int sender) const {
    return {sender, std::size_t{2} * line_};
  }

  /// Slots that a sender has without borrowing; perhaps none.
  [[nodiscard]] constexpr Extent slots() const { return slots_; }
  /// True if successive messages should use different lines, because a line is faster to write once
  /// it has left its last reader's cache. A message of any length then borrows.
  [[nodiscard]] constexpr bool rotates_slots() const { return rotates_slots_; }

  /// A pipeline of n chunks costs n signals and one chunk's time to fill, which is least if a
  /// chunk is the geometric mean of the message and of what could be copied during a signal.
  [[nodiscard]] constexpr std::uint32_t chunk_bytes(std::size_t message, Extent space) const {
    if (message <= longest_single_chunk() && message <= space.bytes) return space.bytes;
    const auto bits = std::bit_width(message) + std::bit_width(signal_bytes()) - 2;
    const std::uint64_t mean = std::uint64_t{1} << (bits / 2);
    const std::uint32_t half = std::max(space.bytes / 2 / line_, 1U) * line_;
    return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(mean, line_, half));
  }

 private:
  static constexpr std::uint32_t flag_lines = 3;
  static constexpr std::uint32_t large_mpb_bytes = 32 << 10;
  static constexpr std::uint32_t max_slot_bytes = 256 << 10;
  static constexpr std::uint32_t max_payload_bytes = 32 << 10;
  static constexpr std::uint32_t least_mailbox_lines = 16;
  /// Less than half of what a byte can count.
  static constexpr std::uint32_t max_cells = 64;

  [[nodiscard]] constexpr std::uint32_t signal_bytes() const { return shared_memory_ ? 2048 : 256; }
  /// On a chip, the doorbell comes between the first chunk and the second.
  [[nodiscard]] constexpr std::uint32_t longest_single_chunk() const {
    return shared_memory_ ? signal_bytes() : 3 * signal_bytes();
  }

  std::uint32_t line_;
  bool pushes_;
  bool shared_memory_;
  bool rotates_slots_;
  mpb::Space space_ = mpb::Space::remote;
  std::uint32_t mailboxes_ = 0;
  std::uint32_t cells_ = 0;
  std::uint32_t payload_bytes_ = 0;
  Extent slots_;
};

}  // namespace tilecast::rma::messages
