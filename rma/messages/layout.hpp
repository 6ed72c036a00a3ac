// The lines that messages reserve at the start of every MPB:
//
//   control line | credit | doorbells | an eager mailbox for each sender | rendezvous slots
//
// The SCC's MPB has only the control line, the credit and one doorbell, for any number of cores.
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
  /// So that one word can say which cells of a mailbox are still unmatched.
  static constexpr std::uint32_t max_cells = 64;
  static constexpr std::uint32_t cell_bytes = 64;

  constexpr explicit MessageLayout(const mpb::Chip& chip)
      : line_(chip.line_bytes),
        pushes_(chip.capabilities.posted_writes),
        shared_memory_(chip.topology.kind == mpb::Topology::Kind::shared_memory),
        rotates_slots_(shared_memory_ && !chip.oversubscribed()) {
    const auto cores = static_cast<std::uint32_t>(chip.cores);
    const bool large = chip.mpb_bytes >= large_mpb_bytes;
    if (large && shared_memory_ && line_ == cell_bytes) {
      size_mailboxes(chip.mpb_bytes / 8 / cores / line_);
    }
    mailboxes_ = (2 + (has_mailboxes() ? cores : 1)) * line_;
    slots_.offset = mailboxes_ + cores * mailbox_bytes_;
    if (pushes_ || (large && shared_memory_)) {
      slots_.bytes = std::min(chip.mpb_bytes / 8, max_slot_bytes);
    } else if (large) {
      slots_.bytes = std::min(chip.mpb_bytes / 16, max_slot_bytes);
    }
    slots_.bytes -= slots_.bytes % line_;
  }

  [[nodiscard]] constexpr std::uint32_t bytes() const { return slots_.end(); }
  [[nodiscard]] constexpr std::uint32_t line() const { return line_; }
  /// The longest message that fits in the control line, beside its flag.
  [[nodiscard]] constexpr std::uint32_t inline_bytes() const { return line_ - mpb::flag_bytes; }

  [[nodiscard]] constexpr mpb::Address credit(int sender) const { return {sender, line_}; }
  [[nodiscard]] constexpr mpb::Address doorbell(int receiver, int sender) const {
    return {receiver, (2 + (has_mailboxes() ? static_cast<std::uint32_t>(sender) : 0)) * line_};
  }

  /// A mailbox is a flag that counts released cells, a ring of cells for eager headers, and a ring
  /// buffer of `eager_bytes` for eager payloads.
  [[nodiscard]] constexpr bool has_mailboxes() const { return cells_ > 0; }
  [[nodiscard]] constexpr std::uint32_t cells() const { return cells_; }
  [[nodiscard]] constexpr std::uint32_t eager_bytes() const { return eager_bytes_; }
  [[nodiscard]] constexpr mpb::Address released(int receiver, int sender) const {
    return {receiver, mailboxes_ + static_cast<std::uint32_t>(sender) * mailbox_bytes_};
  }
  [[nodiscard]] constexpr mpb::Address cell(int receiver, int sender, mpb::FlagValue count) const {
    return released(receiver, sender) + (1 + cell_index(count)) * cell_bytes;
  }
  [[nodiscard]] constexpr std::uint32_t cell_index(mpb::FlagValue count) const {
    return static_cast<std::uint32_t>(count) & (cells_ - 1);
  }
  [[nodiscard]] constexpr mpb::Address payloads(int receiver, int sender) const {
    return released(receiver, sender) + (1 + cells_) * line_;
  }

  /// For rendezvous messages. They are the receiver's if the chip pushes, and else the sender's.
  [[nodiscard]] constexpr Extent slots() const { return slots_; }
  [[nodiscard]] constexpr bool pushes() const { return pushes_; }
  /// True if a message that is longer than the slots borrows a larger extent where it can.
  [[nodiscard]] constexpr bool borrows() const { return !pushes_; }
  /// True if successive messages should use different lines, because a line is faster to write once
  /// it has left its last reader's cache. A message of any length then borrows.
  [[nodiscard]] constexpr bool rotates_slots() const { return rotates_slots_; }

  /// A pipeline of n chunks costs n signals and one chunk's time to fill, which is least if a
  /// chunk is the geometric mean of the message and of what could be copied during a signal.
  [[nodiscard]] constexpr std::uint32_t chunk_bytes(std::size_t message, Extent space) const {
    if (message <= signal_bytes() && message <= space.bytes) return space.bytes;
    const auto bits = std::bit_width(message) + std::bit_width(signal_bytes()) - 2;
    const std::uint64_t mean = std::uint64_t{1} << (bits / 2);
    const std::uint32_t half = std::max(space.bytes / 2 / line_, 1U) * line_;
    return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(mean, line_, half));
  }

 private:
  static constexpr std::uint32_t large_mpb_bytes = 32 << 10;
  static constexpr std::uint32_t max_slot_bytes = 256 << 10;
  static constexpr std::uint32_t max_eager_bytes = 32 << 10;
  static constexpr std::uint32_t min_cells = 4;

  [[nodiscard]] constexpr std::uint32_t signal_bytes() const { return shared_memory_ ? 2048 : 256; }

  /// `lines` is each sender's share, including its doorbell.
  constexpr void size_mailboxes(std::uint32_t lines) {
    if (lines < 2 + min_cells) return;
    cells_ = std::clamp(std::bit_floor(lines / 4), min_cells, max_cells);
    eager_bytes_ = std::min(std::bit_floor(lines - 2 - cells_) * line_, max_eager_bytes);
    mailbox_bytes_ = (1 + cells_) * line_ + eager_bytes_;
  }

  std::uint32_t line_;
  bool pushes_;
  bool shared_memory_;
  bool rotates_slots_;
  std::uint32_t cells_ = 0;        ///< A power of two, or none.
  std::uint32_t eager_bytes_ = 0;  ///< Likewise.
  std::uint32_t mailbox_bytes_ = 0;
  std::uint32_t mailboxes_ = 0;
  Extent slots_;
};

}  // namespace tilecast::rma::messages
