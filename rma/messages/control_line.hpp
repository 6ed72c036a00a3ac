// The matching protocol, and what it writes to a receiver's control line. An unmatched message
// stays with its sender, so none can block another, and no memory grows with their number:
//
//   1. A sender with a new send writes its id to the receiver's doorbell.
//   2. The receiver writes a match request to its control line, which that sender then owns.
//   3. The sender overwrites it with a reply: no match, an inline message, or a rendezvous header.
//      With DMA it may instead put the whole message into the receiver's buffer, and reply after
//      it.
//
// A match request cannot be withdrawn. So a receiver addresses one only to a core that is sure to
// reply, because it has written the doorbell or has reported more sends, or else to a core that it
// must wait for anyway.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "mpb/port/move.hpp"
#include "rma/access/access.hpp"

namespace tilecast::rma::messages {

/// The first line of the MPB. layout.hpp places the others.
constexpr mpb::Address control_line(int receiver) { return {receiver, 0}; }

inline constexpr mpb::FlagValue doorbell_clear = 0;

constexpr mpb::FlagValue doorbell_value(int core) { return static_cast<mpb::FlagValue>(core) + 1; }
constexpr int doorbell_sender(mpb::FlagValue value) { return static_cast<int>(value - 1); }

/// The control line's flag.
struct ControlWord {
  enum class Kind : std::uint8_t {
    none,
    request,
    no_match,
    inline_data,
    header,
    chunks,
    zero_copy,
    delivered
  };

  Kind kind = Kind::none;
  bool more_queued = false;     ///< Announced sends remain after this reply.
  bool wrote_doorbell = false;  ///< The doorbell may still name the sender.
  std::uint8_t bytes = 0;       ///< The length of an inline message.
  /// In a request, the sender's id. In a reply, the message's tag, but with `delivered` its length.
  /// With `chunks`, the number of chunks written so far, modulo 2^32.
  std::uint32_t number = 0;

  [[nodiscard]] constexpr mpb::FlagValue value() const {
    return std::bit_cast<mpb::FlagValue>(*this);
  }
};

constexpr mpb::FlagValue request_to(int sender) {
  const auto number = static_cast<std::uint32_t>(sender);
  return ControlWord{.kind = ControlWord::Kind::request, .number = number}.value();
}

/// The rest of the control line in a request.
struct MatchRequest {
  enum class Intent : std::uint8_t { receive, probe, announce_only };

  std::uint64_t context = 0;
  std::int32_t tag = 0;
  /// The receiver's buffer, if the sender may write it: its length, and its offset in remote
  /// memory.
  std::uint32_t capacity = 0;
  std::uint64_t target : 56 = 0;
  Intent intent : 7 = Intent::announce_only;
  /// Marks all sends queued so far as announced. Only announced sends can match, so a send that
  /// begins between two requests cannot go to the younger of two receives.
  bool announce : 1 = false;
};
static_assert(sizeof(MatchRequest) <= 32 - mpb::flag_bytes);

/// The rest of the control line in a reply of kind `header`. With no slots, the chunks pass one by
/// one through the control line itself.
struct RendezvousHeader {
  std::uint64_t bytes = 0;
  mpb::FlagValue credit = 0;  ///< Where the credit starts: +1 for this header, +1 per chunk.
  std::uint32_t offset = 0;
  std::uint16_t chunk_lines = 0;
  std::uint16_t slots = 0;
};
static_assert(sizeof(RendezvousHeader) <= 32 - mpb::flag_bytes);

/// The rest of the control line in a reply of kind `zero_copy`: each end copies half.
struct ZeroCopyHeader {
  std::uint64_t bytes = 0;
  mpb::FlagValue credit = 0;  ///< Where the credit starts: +1 for this header, +1 for the get.
  std::uint64_t source = 0;   ///< In the sender's remote memory.
};

/// Writes a flag and `bytes` of payload as one line.
template <mpb::Port P>
void write_line(P& port, mpb::Signal signal, const void* payload, std::size_t bytes,
                mpb::Registers registers = mpb::Registers::source) {
  if (bytes == 0) return port.write_flag(signal);
  move(port, {.from_private = static_cast<const std::byte*>(payload),
              .to_address = signal.flag + mpb::flag_bytes,
              .bytes = bytes,
              .then = signal,
              .registers = registers});
}

/// Copies the payload of `flag`, which must be the flag that was read last.
template <mpb::Port P>
void read_payload(P& port, mpb::Address flag, void* payload, std::size_t bytes,
                  mpb::Registers registers = mpb::Registers::target) {
  if (bytes == 0) return;
  move_payload(port, {.from_address = flag + mpb::flag_bytes,
                      .to_private = static_cast<std::byte*>(payload),
                      .bytes = bytes,
                      .registers = registers});
}

}  // namespace tilecast::rma::messages
