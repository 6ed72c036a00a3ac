// The receiving half of the protocol. It matches the messages that leave the mailboxes, keeps those
// that no receive wants yet, and answers their senders. A message from this core to itself comes
// straight here.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "base/memory/arena.hpp"
#include "rma/access/watch_list.hpp"
#include "rma/messages/matcher.hpp"
#include "rma/messages/operations.hpp"
#include "rma/messages/zero_copy.hpp"

namespace tilecast::rma::messages {

template <mpb::Port P>
class Receiver {
  using Kind = Packet::Kind;
  using Word = typename Connection<P>::Word;

 public:
  Receiver(P& port, base::Arena& arena, FlagPoller<P>& poller, const MessageLayout& layout,
           Peers<P>& peers, Operations<P>& operations)
      : port_(port),
        arena_(arena),
        poller_(poller),
        layout_(layout),
        peers_(peers),
        operations_(operations),
        matcher_(port, arena),
        budget_(
            std::min(arena.part(16) / static_cast<std::size_t>(port.chip().cores), max_budget)) {}

  [[nodiscard]] bool wants_any_core() const {
    return matcher_.wants_any_core() || (probe_ != nullptr && probe_->envelope.core == any_core);
  }
  [[nodiscard]] const Unexpected* find(const Envelope& from) {
    return matcher_.find_unexpected(from);
  }

  void post(MessageOp& receive) {
    operations_.open(receive);
    if (Unexpected* const message = matcher_.find_unexpected(receive.envelope)) {
      return take_unexpected(receive, *message);
    }
    matcher_.post(receive);
    if (receive.envelope.core != any_core) peers_.await(peers_[receive.envelope.core]);
  }

  /// For a probe that has found nothing, and waits. A core has one such at a time.
  void post_probe(MessageOp& probe) {
    operations_.open(probe);
    probe_ = &probe;
    if (probe.envelope.core != any_core) peers_.await(peers_[probe.envelope.core]);
  }

  /// Moves the message that `find` finds to another context.
  void set_aside(const Envelope& from, std::uint64_t context) {
    Unexpected& message = *matcher_.find_unexpected(from);
    matcher_.remove(message);
    message.header.key.context = context;
    matcher_.add(message);
  }

  void withdraw(MessageOp& receive) {
    unpost(receive);
    operations_.settle(receive);
  }

  /// True for a buffer that is worth a ready-to-receive.
  [[nodiscard]] bool is_worth_a_hint(std::size_t bytes) const {
    return mpb::has<&mpb::Capabilities::dma_ports>(port_) && bytes > layout_.eager_bytes();
  }

  /// Sends a ready-to-receive for the receive that was posted last, if its message is certain.
  void hint(Peer<P>& peer, const MessageOp& receive) {
    if (!is_worth_a_hint(receive.in.size()) || !receive.posted || matcher_.has_wildcards()) return;
    const Envelope& from = receive.envelope;
    const std::uint32_t skip = matcher_.count_posted(key_of(from), ReadyReceives::most + 1) - 1;
    const mpb::Address buffer = zero_copy_address(port_, receive.in.data(), receive.in.size());
    // Hints that the sender never reads must not take the room of this core's own messages.
    if (!buffer || skip == ReadyReceives::most || peer.core == port_.core() ||
        !peer.connection.has_room(layout_.cells() / 2)) {
      return;
    }
    const auto capacity = std::min<std::size_t>(receive.in.size(), UINT32_MAX);
    peer.connection.send({.kind = Kind::ready_to_receive,
                          .length = ReadyReceives::length_for(peer.epoch, skip),
                          .number = static_cast<std::uint32_t>(from.tag)},
                         ReadyToReceive{from.context, buffer.offset,
                                        static_cast<std::uint32_t>(capacity), peer.next_taken});
    peer.epoch_used = true;
  }

  /// Revokes all hints. Returns the count of the peer's packets that may still follow from them.
  Sequence revoke_hints(Peer<P>& peer) {
    if (!std::exchange(peer.epoch_used, false)) return 0;
    peer.epoch = (peer.epoch + 1) % ReadyReceives::epochs;
    write_word(port_, peer.connection.there(Word::revoked), peer.epoch);
    return port_.read_flag(peer.connection.there(Word::promised));
  }

  /// Takes a packet that begins a message.
  void take_header(Peer<P>& peer, const Packet& packet) {
    Connection<P>& connection = peer.connection;
    Header header{.key = {connection.context_of(packet), peer.core, packet.tag()},
                  .bytes = packet.length,
                  .number = peer.next_taken++,
                  .kind = packet.kind,
                  .synchronous = packet.synchronous};
    const bool eager = packet.kind == Kind::eager;
    if (!eager) {
      if (packet.has_body) peer.taken_details = connection.template body<Details>();
      header.place = peer.taken_details.place;
      if (packet.length == Packet::long_length) {
        header.bytes = static_cast<std::size_t>(peer.taken_details.bytes);
      }
    }
    MessageOp* const receive = match(header);
    if (receive == nullptr) {
      Unexpected& message = keep(peer, header);
      if (eager) connection.read_data(packet, message.data());
      if (peer.held_bytes > budget_) connection.refuse_eager(true);
      return;
    }
    if (eager) connection.read_data(packet, receive->in);
    answer(peer, *receive, header);
  }

  /// Takes a packet that is about a matched message.
  void take_data(Peer<P>& peer, const Packet& packet) {
    MessageOp& receive = *operations_.find(peer, MessageOp::Kind::receive, packet.number);
    if (packet.kind == Kind::chunk) {
      peer.connection.read_data(packet, rest_of(receive));
      receive.moved += packet.length;
      if (receive.moved < receive.arrival.bytes) return;
    } else if (packet.kind == Kind::in_slots) {
      enter_slots(peer, receive, peer.connection.template body<Details>().place);
    } else if (receive.owed != Kind::received) {
      peer.outbox.remove(receive);  // After a ready-to-receive, no clear-to-send is needed.
    }
    operations_.stop_awaiting(peer, receive);
    operations_.settle(receive);
  }

  /// For the oldest operation in the outbox. False if the mailbox is full.
  bool send_reply(Peer<P>& peer, MessageOp& receive) {
    if (!peer.connection.has_room()) return false;
    const Packet packet{.kind = receive.owed, .number = receive.number};
    if (receive.owed == Kind::clear || receive.owed == Kind::received) {
      peer.connection.send(packet);
    } else {
      peer.connection.send(packet, Details{target_of(receive).offset, kept_bytes(receive)});
    }
    if (receive.owed == Kind::clear_to_half) {
      get(peer, receive, half_of(kept_bytes(receive), port_.core() < peer.core));
      receive.owed = Kind::received;
      return true;
    }
    peer.outbox.remove(receive);
    operations_.settle(receive);
    return true;
  }

  /// Gets what is in the peer's slots. True if no receive is left there.
  bool advance(Peer<P>& peer, WatchList& watches) {
    if (peer.reading == nullptr) return true;
    if (!peer.slots.advance(port_, poller_, layout_, peer.core, watches)) return false;
    peer.reading->in_slots = false;
    operations_.settle(*std::exchange(peer.reading, nullptr));
    return true;
  }

  /// Delivers a send to this core itself, or copies it, or else leaves it for its receive.
  [[gnu::noinline]] void take_own(MessageOp& send) {
    Peer<P>& self = peers_[port_.core()];
    Header header{.key = key_of(send.envelope), .bytes = send.out.size()};
    if (MessageOp* const receive = match(header)) {
      copy(send.out, receive->in);
      operations_.settle(*receive);
    } else if (!send.envelope.synchronous && header.bytes <= own_budget() &&
               self.held_bytes <= own_budget() - header.bytes) {
      copy(send.out, keep(self, header).data());
    } else {
      header.kind = Kind::ready;
      header.place = reinterpret_cast<std::uintptr_t>(&send);
      keep(self, header);
      peers_.await(self);  // No packet will come, but a deadlock then looks like any other.
      return;
    }
    operations_.settle(send);
  }

  /// The most that a core keeps of its messages to itself.
  [[nodiscard]] std::size_t own_budget() const { return arena_.part(8); }

 private:
  static constexpr std::size_t max_budget = 1 << 20;

  static std::size_t kept_bytes(const MessageOp& receive) {
    return std::min(receive.arrival.bytes, receive.in.size());
  }
  static std::span<std::byte> rest_of(const MessageOp& receive) {
    return receive.in.subspan(std::min(receive.moved, receive.in.size()));
  }
  /// A header alone is not counted, since no refusal could stop the next.
  static std::size_t held_for(const Header& header) {
    return header.kind == Kind::eager ? sizeof(Unexpected) + header.bytes : 0;
  }

  [[nodiscard]] mpb::Address target_of(const MessageOp& receive) const {
    return zero_copy_address(port_, receive.in.data(), kept_bytes(receive));
  }

  void unpost(MessageOp& receive) {
    matcher_.remove(receive);
    if (receive.envelope.core != any_core) peers_.stop_awaiting(peers_[receive.envelope.core]);
  }

  MessageOp* match(const Header& header) {
    MessageOp* const receive = matcher_.find_posted(header.key);
    if (receive == nullptr) return nullptr;
    unpost(*receive);
    bind(*receive, header);
    return receive;
  }

  void bind(MessageOp& receive, const Header& header) {
    receive.arrival = header.arrival();
    receive.number = header.number;
    check_fit(port_, receive.envelope, receive.in, receive.arrival);
    operations_.matched(receive);
  }

  Unexpected& keep(Peer<P>& peer, const Header& header) {
    const std::size_t data = header.kind == Kind::eager ? header.bytes : 0;
    auto& message = allocate<Unexpected>(port_, arena_, data, Unexpected{header});
    matcher_.add(message);
    ++peer.unexpected;
    peer.held_bytes += held_for(header);
    if (probe_ != nullptr && find(probe_->envelope) != nullptr) {
      if (probe_->envelope.core != any_core) peers_.stop_awaiting(peer);
      probe_->arrival = header.arrival();
      operations_.settle(*std::exchange(probe_, nullptr));
    }
    return message;
  }

  void take_unexpected(MessageOp& receive, Unexpected& message) {
    const Header& header = message.header;
    Peer<P>& peer = peers_[header.key.core];
    matcher_.remove(message);
    --peer.unexpected;
    peer.held_bytes -= held_for(header);
    if (peer.held_bytes <= budget_ / 2) peer.connection.refuse_eager(false);
    bind(receive, header);
    if (peer.core == port_.core() && header.kind == Kind::ready) {
      // `place` holds the send's address, because a pointer of its own would lengthen every header.
      auto& send = *reinterpret_cast<MessageOp*>(static_cast<std::uintptr_t>(header.place));
      copy(send.out, receive.in);
      peers_.stop_awaiting(peer);
      operations_.settle(send);
      operations_.settle(receive);
    } else {
      if (header.kind == Kind::eager) copy(message.data(), receive.in);
      answer(peer, receive, header);
    }
    arena_.release(&message);
  }

  /// Chooses how the data of a matched message travels. An eager one's is here already.
  void answer(Peer<P>& peer, MessageOp& receive, const Header& header) {
    const auto reply = [&](Kind kind) { operations_.enqueue(peer, peer.outbox, receive, kind); };
    receive.far = static_cast<std::size_t>(header.place);
    if (header.kind == Kind::eager) {
      if (header.synchronous) reply(Kind::received);
    } else if (header.kind == Kind::ready_in_slots) {
      enter_slots(peer, receive, header.place);
    } else if (header.kind == Kind::ready) {
      reply(target_of(receive) ? Kind::clear_to_put : Kind::clear);
      operations_.await_packet(peer, receive);
    } else if (P::capabilities.coherent && target_of(receive)) {
      reply(Kind::clear_to_half);
      operations_.await_packet(peer, receive);
    } else {
      get(peer, receive, {0, kept_bytes(receive)});
      reply(Kind::received);
    }
    operations_.settle(receive);
  }

  void enter_slots(Peer<P>& peer, MessageOp& receive, std::uint64_t place) {
    peer.slots.begin(layout_, place, receive.arrival.bytes - receive.moved, rest_of(receive));
    receive.in_slots = true;
    peer.reading = &receive;
    operations_.working().add(peer);
  }

  void get(const Peer<P>& peer, MessageOp& receive, Part part) {
    if (part.bytes == 0) return;
    move(port_, {.from_address = {peer.core, receive.far + part.offset, mpb::Space::remote},
                 .to_private = receive.in.data() + part.offset,
                 .bytes = part.bytes});
  }

  void copy(std::span<const std::byte> from, std::span<std::byte> to) {
    const std::size_t bytes = std::min(from.size(), to.size());
    if (bytes > 0)
      port_.move({.from_private = from.data(), .to_private = to.data(), .bytes = bytes});
  }

  P& port_;
  base::Arena& arena_;
  FlagPoller<P>& poller_;
  const MessageLayout& layout_;
  Peers<P>& peers_;
  Operations<P>& operations_;
  Matcher<P> matcher_;
  MessageOp* probe_ = nullptr;
  /// Of unexpected eager messages, for each sender. One mailbox's worth may come on top, before
  /// that sender reads the refusal.
  std::size_t budget_;
};

}  // namespace tilecast::rma::messages
