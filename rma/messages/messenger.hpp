// Point-to-point messages between cores, matched by context, source and tag in the order in which
// they began. This is the entry point. Each pair of cores exchanges packets (packet.hpp) through
// mailboxes of its own (connection.hpp). sender.hpp and receiver.hpp are the protocol, and
// docs/messages.md describes it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/memory/arena.hpp"
#include "rma/access/watch_list.hpp"
#include "rma/memory/lender.hpp"
#include "rma/messages/flag_poller.hpp"
#include "rma/messages/layout.hpp"
#include "rma/messages/mailbox_poller.hpp"
#include "rma/messages/message_op.hpp"
#include "rma/messages/receiver.hpp"
#include "rma/messages/sender.hpp"

namespace tilecast::rma {

/// While it is not `idle`, other cores depend on it: every wait of this core must call `advance`.
template <mpb::Port P>
class Messenger {
  using Peer = messages::Peer<P>;
  using Packet = messages::Packet;

 public:
  /// The lines that it reserves at offset 0 of each MPB.
  [[nodiscard]] static constexpr std::uint32_t reserved_bytes(const mpb::Chip& chip) {
    return messages::MessageLayout(chip).bytes();
  }

  /// With `synchronous`, every send waits for its receive. Messages are numbered from
  /// `first_count`.
  Messenger(P& port, base::Arena& arena, Lender& lender, bool synchronous,
            mpb::FlagValue first_count)
      : port_(port),
        poller_(port),
        layout_(port.chip()),
        synchronous_(synchronous),
        peers_(port, arena, layout_, static_cast<std::uint32_t>(first_count)),
        operations_(port, arena, peers_),
        sender_(port, poller_, layout_, lender, operations_),
        receiver_(port, arena, poller_, layout_, peers_, operations_),
        mailboxes_(port, poller_, layout_, peers_),
        watch_storage_(messages::allocate_watches(port, arena, most_watches())) {}
  Messenger(const Messenger&) = delete;
  Messenger& operator=(const Messenger&) = delete;

  // The blocking forms are for a core with nothing else under way.

  [[gnu::flatten]] void send(const Envelope& to, std::span<const std::byte> data) {
    if (!send_at_once(to, data)) return send_and_wait(to, data);
    if (sender_.leaves_to_dma(data.size())) port_.await_all_but(0);
  }

  [[gnu::flatten]] Arrival receive(const Envelope& from, std::span<std::byte> data) {
    if (from.core == any_core) return receive_and_wait(from, data);
    Peer& peer = peers_[from.core];
    if (peer.unexpected > 0 || receiver_.is_worth_a_hint(data.size())) {
      return receive_and_wait(from, data);
    }
    const mpb::Watch watch = peer.connection.next_packet();
    const mpb::FlagValue flag = wait(port_, watch);
    const Packet packet = Packet::of(flag);
    if (packet.kind != Packet::Kind::eager || packet.synchronous ||
        !messages::wants_tag(from, peer.connection.context_of(packet), packet.tag())) {
      poller_.remember({watch.flag, flag});
      return receive_and_wait(from, data);
    }
    const Arrival arrival{from.core, packet.tag(), packet.length};
    messages::check_fit(port_, from, data, arrival);
    peer.connection.read_data(packet, data);
    ++peer.next_taken;
    peer.connection.pop();
    return arrival;
  }

  /// A send and a receive at once, so that a ring of them cannot deadlock.
  Arrival exchange(const Envelope& to, std::span<const std::byte> out, const Envelope& from,
                   std::span<std::byte> in) {
    if (send_at_once(to, out)) {
      const Arrival arrival = receive(from, in);
      if (sender_.leaves_to_dma(out.size())) port_.await_all_but(0);
      return arrival;
    }
    MessageOp receive;
    MessageOp send;
    post(receive, from, in);
    if (receive.posted && from.core != any_core) receiver_.hint(peers_[from.core], receive);
    begin_blocking(send, to, out);
    finish();
    messages::await_dma(port_, send);
    return receive.arrival;
  }

  /// Sends eagerly, whatever else is under way. False if that would have to wait.
  [[gnu::flatten]] bool try_send(const Envelope& to, std::span<const std::byte> data) {
    if (synchronous_ || to.synchronous || to.core == port_.core()) return false;
    Peer& peer = peers_[to.core];
    if (!peer.outbox.empty() || !sender_.try_eager(peer, to, data)) return false;
    if (sender_.leaves_to_dma(data.size())) port_.await_all_but(0);
    return true;
  }

  // These fill in `op`, and do what they can for it without waiting, so it may be done at once.
  // They may complete other operations with the same core too.

  void start_send(MessageOp& op, const Envelope& to, std::span<const std::byte> data) {
    open(op, to, data);
    if (to.core == port_.core()) return receiver_.take_own(op);
    Peer& peer = peers_[to.core];
    operations_.enqueue(peer, peer.outbox, op, Packet::Kind::eager);
    flush(peer);
    if (receiver_.is_worth_a_hint(data.size())) serve(peer);
  }

  /// Copies the data to `offset` in this core's remote memory, from which another core gets it
  /// without this one's help.
  void start_buffered_send(MessageOp& op, const Envelope& to, std::span<const std::byte> data,
                           std::size_t offset) {
    if (!data.empty()) {
      move(port_, {.from_private = data.data(),
                   .to_address = {port_.core(), offset, mpb::Space::remote},
                   .bytes = data.size()});
    }
    open(op, to, data);
    op.buffered = true;
    op.far = offset;
    Peer& peer = peers_[to.core];
    operations_.enqueue(peer, peer.outbox, op, Packet::Kind::eager);
    flush(peer);
  }

  void start_receive(MessageOp& op, const Envelope& from, std::span<std::byte> data) {
    post(op, from, data);
    if (from.core == any_core) {
      WatchList unused({});
      return advance(unused);
    }
    Peer& peer = peers_[from.core];
    // The hint goes first: it must not queue behind a put that `serve` starts.
    receiver_.hint(peer, op);
    serve(peer);
  }

  /// Looks for the message that such a receive would match. It is done at once, unless there is
  /// none and it `waits`.
  void start_probe(MessageOp& op, const Envelope& from, bool waits = false) {
    op.reset(MessageOp::Kind::probe, from);
    serve_all_now_and_then(from);
    const messages::Unexpected* found = receiver_.find(from);
    while (found == nullptr &&
           (from.core == any_core ? mailboxes_.poll_all(taker()) : take(peers_[from.core]))) {
      found = receiver_.find(from);
    }
    if (found == nullptr && waits) return receiver_.post_probe(op);
    if (found != nullptr) op.arrival = found->header.arrival();
    op.done = true;
  }

  void set_aside(const Envelope& from, std::uint64_t context) {
    receiver_.set_aside(from, context);
  }

  /// Withdraws a receive that is not matched, or a send that still waits for room in the mailbox.
  /// It is then done. It never waits for another core to enter the library.
  bool cancel(MessageOp& op) {
    if (op.done) return false;
    if (op.kind == MessageOp::Kind::send) {
      if (!messages::OpQueue::is_listed(op) || op.owed != Packet::Kind::eager) return false;
      peers_[op.envelope.core].outbox.remove(op);
      operations_.settle(op);
      return true;
    }
    if (op.posted && op.envelope.core != any_core) {
      Peer& peer = peers_[op.envelope.core];
      for (const Sequence end = receiver_.revoke_hints(peer); peer.connection.taken() < end;) {
        take(peer, wait(port_, peer.connection.next_packet()));
      }
    }
    if (!op.posted) return false;
    receiver_.withdraw(op);
    return true;
  }

  /// For a caller that has begun a transfer of `bytes`, and will now compute. Two cores that begin
  /// together miss each other's packets, and DMA would stay idle until one comes back. So while a
  /// send is not cleared, this polls for a small part of the time that the transfer will take.
  void linger(std::size_t bytes) {
    if (!receiver_.is_worth_a_hint(bytes) || sender_.uncleared() == 0) return;
    const mpb::Chip& chip = port_.chip();
    const mpb::Costs& costs = chip.costs;
    const mpb::Picoseconds trip = 2 * (costs.issue + costs.startup) +
                                  (chip.topology.columns + chip.topology.rows) * costs.hop;
    const mpb::Picoseconds transfer = static_cast<mpb::Picoseconds>(bytes / chip.line_bytes) *
                                      std::max(costs.link_service, costs.port_service);
    if (transfer < 2 * trip) return;
    const mpb::Picoseconds end = port_.now() + std::clamp(transfer / 16, trip, 8 * trip);
    for (WatchList unused({}); sender_.uncleared() > 0 && port_.now() < end;) advance(unused);
  }

  /// Moves everything on without waiting, and adds flags of which one is met when there is more to
  /// do. Its time does not grow with the number of operations.
  void advance(WatchList& watches) {
    mailboxes_.poll(taker(), [this] { return receiver_.wants_any_core(); });
    for (Peer* next = operations_.working().front(); next != nullptr;) {
      Peer& peer = *next;
      next = operations_.working().next(peer);
      work(peer, watches);
    }
    mailboxes_.watch(receiver_.wants_any_core(), watches);
  }

  [[nodiscard]] bool idle() const { return operations_.empty(); }

  /// As `mpb::UnmatchedMessages`.
  [[nodiscard]] std::size_t list_unmatched(std::span<mpb::Message> found) const {
    const auto& unmatched = operations_.unmatched();
    std::size_t count = 0;
    for (const MessageOp* op = unmatched.front(); op != nullptr && count < found.size();
         op = unmatched.next(*op)) {
      const Envelope& envelope = op->envelope;
      found[count++] = {envelope.context, op->out.size() + op->in.size(), envelope.core,
                        envelope.tagged ? envelope.tag : mpb::no_tag,
                        op->kind == MessageOp::Kind::send};
    }
    return count;
  }

 private:
  /// For one send and one receive.
  [[nodiscard]] std::size_t most_watches() const {
    return 12 + (layout_.has_doorbell() ? 0 : static_cast<std::size_t>(port_.chip().cores));
  }

  bool send_at_once(const Envelope& to, std::span<const std::byte> data) {
    return !synchronous_ && !to.synchronous && to.core != port_.core() &&
           (data.size() <= layout_.inline_bytes() || !layout_.prefers_slots(data.size(), false)) &&
           sender_.try_eager(peers_[to.core], to, data);
  }

  // These two stay out of line, so that the eager path is short and straight.

  [[gnu::noinline]] void send_and_wait(const Envelope& to, std::span<const std::byte> data) {
    MessageOp send;
    begin_blocking(send, to, data);
    if (to.core == port_.core() && !send.done) {
      if (send.envelope.synchronous) {
        fail(port_, "this core sends to itself, and has begun no receive that could take it");
      }
      fail(port_, "this core sends to itself more than the ", receiver_.own_budget(),
           " bytes that it can keep, and has begun no receive that could take them");
    }
    finish();
    messages::await_dma(port_, send);
  }

  [[gnu::noinline]] Arrival receive_and_wait(const Envelope& from, std::span<std::byte> data) {
    MessageOp receive;
    post(receive, from, data);
    if (receive.posted && from.core != any_core) receiver_.hint(peers_[from.core], receive);
    finish();
    return receive.arrival;
  }

  void open(MessageOp& send, const Envelope& to, std::span<const std::byte> data) {
    send.reset(MessageOp::Kind::send, to);
    send.out = data;
    send.envelope.synchronous = to.synchronous || synchronous_;
    operations_.open(send);
  }

  void begin_blocking(MessageOp& send, const Envelope& to, std::span<const std::byte> data) {
    open(send, to, data);
    if (to.core == port_.core()) return receiver_.take_own(send);
    Peer& peer = peers_[to.core];
    if (!layout_.prefers_slots(data.size(), send.envelope.synchronous) ||
        !sender_.try_slots(peer, send)) {
      operations_.enqueue(peer, peer.outbox, send, Packet::Kind::eager);
    }
  }

  void post(MessageOp& receive, const Envelope& from, std::span<std::byte> data) {
    receive.reset(MessageOp::Kind::receive, from);
    receive.in = data;
    serve_all_now_and_then(from);
    receiver_.post(receive);
  }

  /// Waits for one core can keep bringing in its messages. If receives from any core found nothing
  /// but those, the other senders would starve.
  void serve_all_now_and_then(const Envelope& from) {
    if (from.core != any_core || receiver_.find(from) == nullptr) return;
    if (++found_in_a_row_ < port_.chip().cores) return;
    found_in_a_row_ = 0;
    mailboxes_.poll_all(taker());
  }

  void finish() {
    if (!receiver_.wants_any_core()) poller_.leave_reads_to_waits();
    WatchList watches(watch_storage_);
    for (advance(watches); !idle(); advance(watches)) poller_.wait(watches);
    poller_.reset();
  }

  auto taker() {
    return [this](Peer& peer) { return take(peer); };
  }

  /// Takes the peer's next packet, if there is one. Naming a context is not a sender's turn.
  bool take(Peer& peer) {
    for (;;) {
      const auto flag = poller_.poll(peer.connection.next_packet());
      if (!flag) return false;
      if (take(peer, *flag) != Packet::Kind::context) return true;
    }
  }

  [[gnu::noinline]] Packet::Kind take(Peer& peer, mpb::FlagValue flag) {
    using enum Packet::Kind;
    const Packet packet = Packet::of(flag);
    switch (packet.kind) {
      case nothing:
        break;
      case context:
        peer.connection.learn_context(packet);
        break;
      case eager:
      case ready:
      case ready_exposed:
      case ready_in_slots:
        receiver_.take_header(peer, packet);
        break;
      case chunk:
      case in_slots:
      case delivered:
        receiver_.take_data(peer, packet);
        break;
      case clear:
      case clear_to_put:
      case clear_to_half:
      case received:
      case ready_to_receive:
        sender_.take(peer, packet);
        break;
    }
    peer.connection.pop();
    return packet.kind;
  }

  /// Empties the peer's outbox. False if the mailbox fills first.
  bool flush(Peer& peer) {
    while (MessageOp* const op = peer.outbox.front()) {
      const bool sends = op->kind == MessageOp::Kind::send;
      if (!(sends ? sender_.send_header(peer, *op) : receiver_.send_reply(peer, *op))) return false;
    }
    return true;
  }

  void work(Peer& peer, WatchList& watches) {
    const bool flushed = flush(peer);
    // A later read of the credit would hide what this watch waits for, so it is added now.
    if (!flushed) watches.add(peer.connection.more_credit());
    const bool sent = sender_.advance(peer, watches);
    if (receiver_.advance(peer, watches) && flushed && sent) operations_.working().remove(peer);
  }

  /// As `advance`, for one peer.
  void serve(Peer& peer) {
    WatchList unused({});
    mailboxes_.drain(peer, taker());
    work(peer, unused);
  }

  P& port_;
  messages::FlagPoller<P> poller_;
  messages::MessageLayout layout_;
  bool synchronous_;
  messages::Peers<P> peers_;
  messages::Operations<P> operations_;
  messages::Sender<P> sender_;
  messages::Receiver<P> receiver_;
  messages::MailboxPoller<P> mailboxes_;
  std::span<mpb::Watch> watch_storage_;
  int found_in_a_row_ = 0;
};

}  // namespace tilecast::rma
