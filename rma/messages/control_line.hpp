// What is said on a receiver's desk. Unmatched messages stay with their senders, so none can block
// another, and no memory grows with them:
//
//   1. A sender with news rings the receiver's bell.
//   2. The receiver writes a question on its desk, and thereby hands that line to the sender.
//   3. The sender overwrites it with an answer: no match, a short message, or a long one's header.
//
// A question cannot be withdrawn. So a receiver asks only a core that is bound to answer, because
// it has rung or has said that it holds more, or else one that it must wait for anyway.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "mpb/port/move.hpp"
#include "rma/access/access.hpp"

namespace tilecast::rma::messages {

inline constexpr mpb::FlagValue silent_bell = 0;

constexpr mpb::FlagValue ring_of(int sender) { return static_cast<mpb::FlagValue>(sender) + 1; }
constexpr int ringer(mpb::FlagValue ring) { return static_cast<int>(ring - 1); }

/// The desk's flag.
struct Word {
  enum class Kind : std::uint8_t { blank, question, no_match, whole, header, progress };

  Kind kind = Kind::blank;
  bool holds_more = false;  ///< Known sends are left after this answer.
  bool rang = false;        ///< The bell may still name the sender.
  std::uint8_t bytes = 0;   ///< Of a whole message.
  /// The core that is asked, the tag of a message, or the number of chunks filled, modulo 2^32.
  std::uint32_t number = 0;

  [[nodiscard]] constexpr mpb::FlagValue value() const {
    return std::bit_cast<mpb::FlagValue>(*this);
  }
};

constexpr mpb::FlagValue question_for(int sender) {
  return Word{.kind = Word::Kind::question, .number = static_cast<std::uint32_t>(sender)}.value();
}

/// The payload of a question.
struct Question {
  enum class Intent : std::uint8_t { take, look, only_note };

  std::uint64_t context = 0;
  std::int32_t tag = 0;
  Intent intent = Intent::only_note;
  /// Makes all sends so far known. Other questions see only known sends, so that a send which
  /// begins between two questions cannot go to the younger of two receives.
  bool opening = false;
};

/// The payload of a header. With no slots, the chunks come one by one on the desk itself.
struct Header {
  std::uint64_t bytes = 0;
  mpb::FlagValue credit = 0;  ///< One more says that the header is read, and then one per chunk.
  std::uint32_t offset = 0;
  std::uint16_t chunk_lines = 0;
  std::uint16_t slots = 0;
};
static_assert(sizeof(Header) <= 32 - mpb::flag_bytes);

/// Writes a flag and `bytes` of payload as one line.
template <mpb::Port P>
void write_line(P& port, mpb::Signal signal, const void* payload, std::size_t bytes,
                mpb::Registers registers = mpb::Registers::source) {
  if (bytes == 0) return port.write_flag(signal);
  move(port, {.from_private = static_cast<const std::byte*>(payload),
              .to_mpb = signal.flag + mpb::flag_bytes,
              .bytes = bytes,
              .then = signal,
              .registers = registers});
}

/// Copies the payload of `flag`, which must be the flag that was read last.
template <mpb::Port P>
void read_payload(P& port, mpb::Address flag, void* payload, std::size_t bytes,
                  mpb::Registers registers = mpb::Registers::target) {
  if (bytes == 0) return;
  move_payload(port, {.from_mpb = flag + mpb::flag_bytes,
                      .to_private = static_cast<std::byte*>(payload),
                      .bytes = bytes,
                      .registers = registers});
}

}  // namespace tilecast::rma::messages
