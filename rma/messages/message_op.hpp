// A send, receive or probe that is under way, the envelope that it is matched by, and their queue.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "base/memory/arena.hpp"
#include "rma/access/access.hpp"
#include "rma/access/completion.hpp"

namespace tilecast::rma {

inline constexpr int any_core = -1;
inline constexpr int any_tag = -1;

/// The other end of a message. A receive may name `any_core` and `any_tag`.
struct Envelope {
  std::uint64_t context = 0;  ///< A team's id.
  int core = 0;
  int tag = 0;
  bool exact = true;      ///< A receive refuses a message that is shorter than its buffer.
  bool truncate = false;  ///< A receive drops what does not fit, instead of refusing it.
  /// The send waits for its receive. All sends and receives of a context must agree on this.
  bool synchronous = false;
};

/// What a receive or probe found.
struct Arrival {
  int core = -1;  ///< Negative after a send, a cancelled receive, or a probe that found nothing.
  int tag = 0;
  std::size_t bytes = 0;  ///< As sent.
};

/// A send, receive or probe. Its owner keeps it in place until it is `done`, calls `await_dma`,
/// and reads only `arrival`.
struct MessageOp {
  enum class Kind : std::uint8_t { send, receive, probe };

  bool done = false;
  bool in_dma = false;  ///< A send that is done, but whose buffer DMA may still be reading.
  Arrival arrival = {};

  Kind kind = Kind::send;
  Envelope envelope = {};
  std::span<const std::byte> out = {};
  std::span<std::byte> in = {};
  MessageOp* next = nullptr;

  bool first_for_core = false;       ///< The oldest unmatched send to its core.
  bool wrote_doorbell = false;       ///< That send has written the doorbell since the last reply.
  bool announced = false;            ///< The receiver knows that this send is queued for it.
  int next_sender = 0;               ///< No core below this one has a match for this receive.
  bool waits = false;                ///< A probe that goes on until it finds a message.
  Completion* completion = nullptr;  ///< Its owner may set this at any time.

  void finish() {
    done = true;
    if (completion != nullptr) completion->report();
  }
};

namespace messages {

constexpr bool wants_core(const Envelope& wanted, int core) {
  return wanted.core == core || wanted.core == any_core;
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

/// Unmatched operations, oldest first.
class OpQueue {
 public:
  [[nodiscard]] bool empty() const { return first_ == nullptr; }
  [[nodiscard]] MessageOp* first() const { return first_; }

  // A blocking call takes its operation off the queue before it returns, which GCC cannot see.
#pragma GCC diagnostic push
#if !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif
  void append(MessageOp& op) {
    op.next = nullptr;
    (empty() ? first_ : last_->next) = &op;
    last_ = &op;
  }
#pragma GCC diagnostic pop

  /// False if it is not here. `op.next` is kept, so that a loop can go on from it.
  bool remove(const MessageOp& op) {
    MessageOp* before = nullptr;
    for (MessageOp* at = first_; at != &op; before = at, at = at->next) {
      if (at == nullptr) return false;
    }
    (before == nullptr ? first_ : before->next) = op.next;
    if (last_ == &op) last_ = before;
    return true;
  }

  template <class Test>
  [[nodiscard]] MessageOp* find(Test test) const {
    MessageOp* at = first_;
    while (at != nullptr && !test(*at)) at = at->next;
    return at;
  }

 private:
  MessageOp* first_ = nullptr;
  MessageOp* last_ = nullptr;
};

/// `count` objects from the arena, or the end of the job.
template <class T, mpb::Port P>
std::span<T> allocate_array(P& port, base::Arena& arena, std::size_t count) {
  const std::span<T> array = arena.make_array<T>(count);
  if (array.size() < count) {
    fail(port, "the private arena has no room for ", count * sizeof(T), " bytes of message state");
  }
  return array;
}

/// Not initialised, so that a large job touches only the few that it uses.
template <mpb::Port P>
std::span<mpb::Watch> allocate_watches(P& port, base::Arena& arena, std::size_t count) {
  const auto bytes = allocate_array<std::byte>(port, arena, count * sizeof(mpb::Watch));
  return {reinterpret_cast<mpb::Watch*>(bytes.data()), count};
}

}  // namespace messages
}  // namespace tilecast::rma
