// What one core tells another through its mailbox. A packet is one cell: a flag, and for some kinds
// a body in the rest of the line. The flag alone serves the common cases, because on the SCC every
// further access adds a quarter to a short message's time.
#pragma once

#include <cstdint>

#include "rma/channel/ring.hpp"

namespace tilecast::rma::messages {

struct Packet {
  enum class Kind : std::uint8_t {
    nothing,
    context,  ///< Its body is the context that its `context` stands for from now on.

    // A message, with its tag in `number`. Both ends count these, which numbers the messages.
    eager,           ///< Its data is the body, or else the next payload.
    ready,           ///< A ready-to-send. The data follows a clear-to-send.
    ready_exposed,   ///< ... or the receiver gets it from `place` in remote memory.
    ready_in_slots,  ///< The data is passing through the slots that `place` describes.

    // From a receiver, about the message with that `number`.
    clear,          ///< A clear-to-send.
    clear_to_put,   ///< ... into the buffer at `place` in remote memory.
    clear_to_half,  ///< ... of which the receiver gets one half itself.
    received,       ///< The receiver needs the sender's buffer no more.

    // From a sender, about the message with that `number`.
    chunk,      ///< The next `length` bytes are the next payload.
    in_slots,   ///< The rest is passing through the slots that `place` describes.
    delivered,  ///< The put is complete.

    ready_to_receive,  ///< See ready_receives.hpp.
  };

  static constexpr std::uint32_t contexts = 8;
  /// In place of a length that does not fit. The body has it.
  static constexpr std::uint32_t long_length = (1U << 15U) - 1;

  Kind kind = Kind::nothing;
  bool synchronous = false;   ///< An eager message that asks for `received`.
  bool has_body = false;      ///< Without one, a ready-to-send has the body of the one before.
  std::uint32_t context = 0;  ///< An index into the contexts that the sender has named.
  std::uint32_t length = 0;
  std::uint32_t number = 0;

  /// The top byte counts packets, so that the flag of a cell counts upward as every flag does.
  static constexpr mpb::FlagValue least_flag(Sequence sequence) { return (sequence + 1) << 56U; }

  [[nodiscard]] constexpr mpb::FlagValue flag(Sequence sequence) const {
    const std::uint32_t fields = static_cast<std::uint32_t>(kind) << 20U |
                                 (synchronous ? 1U << 19U : 0U) | (has_body ? 1U << 18U : 0U) |
                                 context << 15U | length;
    return least_flag(sequence) | std::uint64_t{fields} << 32U | number;
  }

  static constexpr Packet of(mpb::FlagValue flag) {
    const auto fields = static_cast<std::uint32_t>(flag >> 32U);
    return {.kind = static_cast<Kind>(fields >> 20U & 15U),
            .synchronous = (fields >> 19U & 1U) != 0,
            .has_body = (fields >> 18U & 1U) != 0,
            .context = fields >> 15U & (contexts - 1),
            .length = fields & long_length,
            .number = static_cast<std::uint32_t>(flag)};
  }

  [[nodiscard]] constexpr int tag() const { return static_cast<int>(number); }
};

/// The body of a ready-to-send, a clear-to-send or `in_slots`.
struct Details {
  std::uint64_t place = 0;
  std::uint64_t bytes = 0;

  friend bool operator==(const Details&, const Details&) = default;
};

}  // namespace tilecast::rma::messages
