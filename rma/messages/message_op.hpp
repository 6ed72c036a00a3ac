// A send, receive or probe that is under way, and the envelope that it is matched by.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>

#include "base/memory/intrusive_list.hpp"
#include "rma/access/access.hpp"
#include "rma/access/completion.hpp"
#include "rma/messages/keyed_queues.hpp"
#include "rma/messages/packet.hpp"

namespace tilecast::rma {

inline constexpr int any_core = -1;
inline constexpr int any_tag = -1;

/// The other end of a message. A receive may name `any_core` and `any_tag`.
struct Envelope {
  std::uint64_t context = 0;  ///< A team's id.
  int core = 0;
  int tag = 0;
  bool exact = true;         ///< A receive refuses a message that is shorter than its buffer.
  bool truncate = false;     ///< A receive drops what does not fit, instead of refusing it.
  bool synchronous = false;  ///< A send is not done before a receive has matched it.
  bool tagged = true;        ///< False if the interface has no tags, so that reports name none.
};

/// What a receive or probe found.
struct Arrival {
  int core = -1;  ///< Negative after a send, a cancelled receive, or a probe that found nothing.
  int tag = 0;
  std::size_t bytes = 0;  ///< As sent.
};

namespace messages {

struct QueuedLink : base::ListLink {};  ///< While an operation has something to send.
struct UnmatchedLink : base::ListLink {};

}  // namespace messages

/// A send, receive or probe. Its owner keeps it in place until it is `done`, calls `await_dma`,
/// and reads only `arrival`.
struct MessageOp : messages::QueuedLink, messages::UnmatchedLink {
  enum class Kind : std::uint8_t { send, receive, probe };

  Arrival arrival = {};
  Envelope envelope = {};
  std::span<const std::byte> out = {};
  std::span<std::byte> in = {};

  bool done = false;
  bool in_dma = false;  ///< A send that is done, but whose buffer DMA may still be reading.
  Kind kind = Kind::send;
  /// What it has yet to send, or for a cleared send the kind of its clear-to-send.
  messages::Packet::Kind owed = messages::Packet::Kind::nothing;
  bool in_slots = false;
  bool buffered = false;     ///< A send whose data lies at `far` in this core's remote memory.
  bool posted = false;       ///< A receive that is not matched yet.
  std::uint32_t number = 0;  ///< The message's, among those between the two cores.
  std::uint64_t age = 0;     ///< Of a posted receive: older ones have less.
  std::size_t moved = 0;     ///< The bytes that have gone through the mailbox.
  std::size_t far = 0;       ///< The other end's buffer, in its remote memory.
  std::size_t far_bytes = 0;

  /// Under its envelope while it is posted, and under its number while it waits for a packet.
  messages::Entry<MessageOp> entry = {};

  Completion* completion = nullptr;  ///< Its owner may set this at any time.

  /// Makes a new operation of one that is not under way.
  void reset(Kind new_kind, Envelope other_end) {
    new (this) MessageOp;
    kind = new_kind;
    envelope = other_end;
  }

  void finish() {
    done = true;
    if (completion != nullptr) completion->report();
  }
};

namespace messages {

using OpQueue = base::IntrusiveList<MessageOp, QueuedLink>;

constexpr Key key_of(const Envelope& envelope) {
  return {envelope.context, envelope.core, envelope.tag};
}

constexpr bool wants_tag(const Envelope& wanted, std::uint64_t context, int tag) {
  return wanted.context == context && (wanted.tag == tag || wanted.tag == any_tag);
}

/// Ends the job unless this message's length suits a receive into `buffer`.
template <mpb::Port P>
void check_fit(P& port, const Envelope& wanted, std::span<std::byte> buffer,
               const Arrival& arrival) {
  const std::size_t capacity = buffer.size();
  const bool too_long = arrival.bytes > capacity && !wanted.truncate;
  if (too_long || (arrival.bytes < capacity && wanted.exact)) {
    port.note({mpb::Event::Kind::size_mismatch, {arrival.core, 0}, arrival.bytes, buffer});
    fail(port, "core ", arrival.core, " sent ", arrival.bytes, " bytes with tag ", arrival.tag,
         ", but core ", port.core(), wanted.exact ? " expects " : " has room for ", capacity);
  }
}

/// Returns when the buffer of an operation that is done belongs to its owner again.
template <mpb::Port P>
void await_dma(P& port, MessageOp& op) {
  if (P::capabilities.dma_ports > 0 && std::exchange(op.in_dma, false)) port.await_all_but(0);
}

}  // namespace messages
}  // namespace tilecast::rma
