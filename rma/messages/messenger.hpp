// Point-to-point messages between cores, matched by context, source and tag in the order in which
// they began. This is the entry point. A message travels in one of four ways:
//
//   eager       into the receiver's mailbox, before it is matched          eager.hpp
//   inline      in the reply to the receiver's match request               control_line.hpp
//   rendezvous  in chunks through a ring of slots, after it is matched     rendezvous.hpp
//   zero-copy   straight into the receiver's buffer, after it is matched     zero_copy.hpp
//
// receive_matcher.hpp and send_matcher.hpp do the matching. docs/messages.md has the limits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/memory/arena.hpp"
#include "rma/access/watch_list.hpp"
#include "rma/memory/lender.hpp"
#include "rma/messages/eager.hpp"
#include "rma/messages/flag_poller.hpp"
#include "rma/messages/layout.hpp"
#include "rma/messages/message_op.hpp"
#include "rma/messages/receive_matcher.hpp"
#include "rma/messages/send_matcher.hpp"

namespace tilecast::rma {

/// While it is not `idle`, other cores depend on it: every wait of this core must call `advance`.
template <mpb::Port P>
class Messenger {
 public:
  /// The lines that it reserves at offset 0 of each MPB.
  [[nodiscard]] static constexpr std::uint32_t reserved_bytes(const mpb::Chip& chip) {
    return messages::MessageLayout(chip).bytes();
  }

  /// With `synchronous`, every send waits for its receive.
  Messenger(P& port, base::Arena& arena, Lender& lender, bool synchronous,
            mpb::FlagValue first_count)
      : port_(port),
        poller_(port),
        layout_(port.chip()),
        uses_eager_(layout_.has_mailboxes() && !synchronous),
        first_count_(first_count),
        eager_(port, layout_, arena, first_count),
        sends_(port, poller_, layout_, lender, first_count),
        receives_(port, poller_, layout_, arena, first_count),
        watch_storage_(messages::allocate_watches(port, arena, most_watches())) {}
  Messenger(const Messenger&) = delete;
  Messenger& operator=(const Messenger&) = delete;

  /// Sets this core's counters. All cores must have done so before any of them sends.
  void initialise() {
    if (first_count_ == 0) return;
    const int self = port_.core();
    port_.write_flag({layout_.credit(self), first_count_});
    for (int core = 0; layout_.has_mailboxes() && core < port_.chip().cores; ++core) {
      port_.write_flag({layout_.released(self, core), first_count_});
      for (std::uint32_t i = 0; i < layout_.cells(); ++i) {
        port_.write_flag({layout_.cell(self, core, i), first_count_});
      }
    }
  }

  // The blocking forms are for a core with nothing else under way.

  [[gnu::flatten]] void send(const Envelope& to, std::span<const std::byte> data) {
    if (!is_eager(to) || !eager_.try_send(to, data)) send_by_request(to, data);
  }

  [[gnu::flatten]] Arrival receive(const Envelope& from, std::span<std::byte> data) {
    if (is_eager(from) && from.core != any_core) {
      if (const auto arrival = receives_.await_eager(from, data)) return *arrival;
    }
    return receive_by_request(from, data);
  }

  /// A send and a receive at once, so that a ring of them cannot deadlock.
  Arrival exchange(const Envelope& to, std::span<const std::byte> out, const Envelope& from,
                   std::span<std::byte> in) {
    if (is_eager(to) && eager_.try_send(to, out)) return receive(from, in);
    MessageOp receive{.kind = MessageOp::Kind::receive, .envelope = from, .in = in};
    MessageOp send{.kind = MessageOp::Kind::send, .envelope = to, .out = out};
    enqueue_blocking(send);
    post_blocking(receive);
    finish();
    messages::await_dma(port_, send);
    return receive.arrival;
  }

  // These fill in `op`, which may be done at once. Otherwise `advance` moves it on, and no other
  // core learns of it before that.

  void start_send(MessageOp& op, const Envelope& to, std::span<const std::byte> data) {
    op = {.kind = MessageOp::Kind::send, .envelope = to, .out = data};
    op.done = is_eager(to) && !sends_.has_queued(to.core) && eager_.try_send(to, data);
    if (!op.done) sends_.enqueue(op);
  }

  void start_receive(MessageOp& op, const Envelope& from, std::span<std::byte> data) {
    op = {.kind = MessageOp::Kind::receive, .envelope = from, .in = data};
    receives_.post(op);
  }

  /// Looks for the message that such a receive would match. It waits for no send to begin, but may
  /// need a reply from a core that has begun one.
  void start_probe(MessageOp& op, const Envelope& from, bool waits = false) {
    op = {.kind = MessageOp::Kind::probe, .envelope = from, .waits = waits};
    receives_.post(op);
  }

  /// Withdraws an operation that has not started, which is then done. A send has started once it is
  /// the oldest for its core, and a receive once a match request has been sent for it.
  bool cancel(MessageOp& op) {
    if (op.done) return false;
    const bool sends = op.kind == MessageOp::Kind::send;
    if (sends ? sends_.cancel(op) : receives_.cancel(op)) op.finish();
    return op.done;
  }

  /// Moves everything on as far as it goes without waiting, and adds the flags that stopped it.
  void advance(WatchList& watches) {
    sends_.advance(watches);
    receives_.advance(watches);
  }

  [[nodiscard]] bool idle() const { return sends_.idle() && receives_.idle(); }

  /// As `mpb::UnmatchedMessages`. Only RCCE's envelopes are synchronous, and it has no tags.
  [[nodiscard]] std::size_t list_unmatched(std::span<mpb::Message> found) const {
    std::size_t count = 0;
    for (const MessageOp* op : {sends_.unmatched().first(), receives_.unmatched().first()}) {
      for (; op != nullptr && count < found.size(); op = op->next) {
        const Envelope& envelope = op->envelope;
        found[count++] = {envelope.context, op->out.size() + op->in.size(), envelope.core,
                          envelope.synchronous ? mpb::no_tag : envelope.tag,
                          op->kind == MessageOp::Kind::send};
      }
    }
    return count;
  }

 private:
  [[nodiscard]] bool is_eager(const Envelope& envelope) const {
    return uses_eager_ && !envelope.synchronous;
  }

  /// For one send and one receive.
  [[nodiscard]] std::size_t most_watches() const {
    return 4 + (layout_.has_mailboxes() ? 2 * static_cast<std::size_t>(port_.chip().cores) : 0);
  }

  // These two stay out of line, so that the eager path is short and straight.

  [[gnu::noinline]] void send_by_request(const Envelope& to, std::span<const std::byte> data) {
    if (to.core == port_.core()) {
      fail(port_, "this core sends to itself, and has begun no receive that could take it");
    }
    MessageOp send{.kind = MessageOp::Kind::send, .envelope = to, .out = data};
    enqueue_blocking(send);
    finish();
    messages::await_dma(port_, send);
  }

  [[gnu::noinline]] Arrival receive_by_request(const Envelope& from, std::span<std::byte> data) {
    MessageOp receive{.kind = MessageOp::Kind::receive, .envelope = from, .in = data};
    post_blocking(receive);
    finish();
    return receive.arrival;
  }

  void enqueue_blocking(MessageOp& send) {
    if (!is_eager(send.envelope)) {
      // Prepare first: a lender that waits calls `advance`, which must not find this send yet.
      sends_.prepare(send, /*may_wait=*/true);
      sends_.enqueue(send);
      return;
    }
    // Write the doorbell first, so that the handshake overlaps the copy of chunk 0. The send is
    // queued by then, so the lender must not wait.
    sends_.enqueue(send);
    WatchList unused({});
    sends_.advance(unused);
    if (sends_.has_queued(send.envelope.core)) sends_.prepare(send, /*may_wait=*/false);
  }

  void post_blocking(MessageOp& receive) {
    receives_.post(receive);
    const Envelope& from = receive.envelope;
    if (!is_eager(from) && from.core != any_core) receives_.request_at_once(receive);
  }

  void finish() {
    WatchList watches(watch_storage_);
    for (advance(watches); !idle(); advance(watches)) poller_.wait(watches);
  }

  P& port_;
  messages::FlagPoller<P> poller_;
  messages::MessageLayout layout_;
  bool uses_eager_;
  mpb::FlagValue first_count_;
  messages::EagerSender<P> eager_;
  messages::SendMatcher<P> sends_;
  messages::ReceiveMatcher<P> receives_;
  std::span<mpb::Watch> watch_storage_;
};

}  // namespace tilecast::rma
