// Point-to-point messages between cores, matched by context, source and tag in the order in which
// they were begun. docs/messages.md has the protocol and its limits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/memory/arena.hpp"
#include "rma/access/watch_list.hpp"
#include "rma/messages/flag_poller.hpp"
#include "rma/messages/layout.hpp"
#include "rma/messages/eager.hpp"
#include "rma/messages/receive_matcher.hpp"
#include "rma/messages/send_matcher.hpp"
#include "rma/messages/message_op.hpp"

namespace tilecast::rma {

/// While it is not `idle`, other cores count on it: every wait of this core must call `advance`.
template <mpb::Port P>
class Messenger {
 public:
  /// The lines that it keeps for good at offset 0 of each MPB.
  [[nodiscard]] static constexpr std::uint32_t reserved_bytes(const mpb::Chip& chip) {
    return messages::MessageLayout(chip).bytes();
  }

  /// With `synchronous`, every send waits for its receive.
  Messenger(P& port, base::Arena& arena, Lender& lender, bool synchronous,
            mpb::FlagValue first_count)
      : port_(port),
        poller_(port),
        layout_(port.chip()),
        posts_letters_(layout_.has_mailboxes() && !synchronous),
        first_count_(first_count),
        outboxes_(port, layout_, arena, first_count),
        sender_(port, poller_, layout_, lender, first_count),
        receiver_(port, poller_, layout_, arena, first_count),
        watch_storage_(messages::take_watches(port, arena, most_watches())) {}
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
    if (!by_letter(to) || !outboxes_.post(to, data)) send_when_asked(to, data);
  }

  [[gnu::flatten]] Arrival receive(const Envelope& from, std::span<std::byte> data) {
    if (by_letter(from) && from.core != any_core) {
      if (const auto arrival = receiver_.await_letter(from, data)) return *arrival;
    }
    return receive_by_asking(from, data);
  }

  /// A send and a receive at once, so that a ring of them cannot deadlock.
  Arrival exchange(const Envelope& to, std::span<const std::byte> out, const Envelope& from,
                   std::span<std::byte> in) {
    if (by_letter(to) && outboxes_.post(to, out)) return receive(from, in);
    Transfer receive{.kind = Transfer::Kind::receive, .envelope = from, .in = in};
    Transfer send{.kind = Transfer::Kind::send, .envelope = to, .out = out};
    hold_alone(send);
    want_alone(receive);
    finish();
    return receive.arrival;
  }

  // These fill in `transfer`, which may be done at once. Otherwise `advance` moves it on, and no
  // other core hears of it before that.

  void start_send(Transfer& transfer, const Envelope& to, std::span<const std::byte> data) {
    transfer = {.kind = Transfer::Kind::send, .envelope = to, .out = data};
    transfer.done = by_letter(to) && !sender_.holds_for(to.core) && outboxes_.post(to, data);
    if (!transfer.done) sender_.hold(transfer);
  }

  void start_receive(Transfer& transfer, const Envelope& from, std::span<std::byte> data) {
    transfer = {.kind = Transfer::Kind::receive, .envelope = from, .in = data};
    receiver_.want(transfer);
  }

  /// Looks for the message that such a receive would take. It waits for no send to begin, but may
  /// need an answer from a core that has begun one.
  void start_probe(Transfer& transfer, const Envelope& from) {
    transfer = {.kind = Transfer::Kind::probe, .envelope = from};
    receiver_.want(transfer);
  }

  /// Withdraws a transfer that has not started, which is then done. A send has started once it is
  /// the oldest for its core, and a receive once a sender has been asked for it.
  bool cancel(Transfer& transfer) {
    if (transfer.done) return false;
    const bool sends = transfer.kind == Transfer::Kind::send;
    transfer.done = sends ? sender_.cancel(transfer) : receiver_.cancel(transfer);
    return transfer.done;
  }

  /// Moves everything on as far as it goes without waiting, and adds the flags that stopped it.
  void advance(WatchList& watches) {
    sender_.advance(watches);
    receiver_.advance(watches);
  }

  [[nodiscard]] bool idle() const { return sender_.idle() && receiver_.idle(); }

 private:
  [[nodiscard]] bool by_letter(const Envelope& envelope) const {
    return posts_letters_ && !envelope.synchronous;
  }

  /// For one send and one receive.
  [[nodiscard]] std::size_t most_watches() const {
    return 4 + (layout_.has_mailboxes() ? 2 * static_cast<std::size_t>(port_.chip().cores) : 0);
  }

  // These two stay out of line, so that the path of a letter is short and straight.

  [[gnu::noinline]] void send_when_asked(const Envelope& to, std::span<const std::byte> data) {
    if (to.core == port_.core()) {
      fail(port_, "this core sends to itself, and has begun no receive that could take it");
    }
    Transfer send{.kind = Transfer::Kind::send, .envelope = to, .out = data};
    hold_alone(send);
    finish();
  }

  [[gnu::noinline]] Arrival receive_by_asking(const Envelope& from, std::span<std::byte> data) {
    Transfer receive{.kind = Transfer::Kind::receive, .envelope = from, .in = data};
    want_alone(receive);
    finish();
    return receive.arrival;
  }

  void hold_alone(Transfer& send) {
    if (!by_letter(send.envelope)) {
      // In this order, because a lender that waits calls `advance` unless this is idle.
      sender_.stage(send, /*patient=*/true);
      sender_.hold(send);
      return;
    }
    // This receiver asks only after a ring, so let ring and question travel during the first copy.
    // The send is held by then, so the lender must not wait.
    sender_.hold(send);
    WatchList unused({});
    sender_.advance(unused);
    if (sender_.holds_for(send.envelope.core)) sender_.stage(send, /*patient=*/false);
  }

  void want_alone(Transfer& receive) {
    receiver_.want(receive);
    const Envelope& from = receive.envelope;
    if (!by_letter(from) && from.core != any_core) receiver_.ask_at_once(receive);
  }

  void finish() {
    WatchList watches(watch_storage_);
    for (advance(watches); !idle(); advance(watches)) poller_.wait(watches);
  }

  P& port_;
  messages::FlagPoller<P> poller_;
  messages::MessageLayout layout_;
  bool posts_letters_;
  mpb::FlagValue first_count_;
  messages::Outboxes<P> outboxes_;
  messages::Sender<P> sender_;
  messages::Receiver<P> receiver_;
  std::span<mpb::Watch> watch_storage_;
};

}  // namespace tilecast::rma
