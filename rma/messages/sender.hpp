// The sending half of the protocol. A message goes eagerly if it can, and else as a ready-to-send.
// After the clear-to-send its data goes by one put, through slots, or in chunks through the
// mailbox. The last is always possible, so a message never waits for slots that another holds.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "rma/access/watch_list.hpp"
#include "rma/messages/operations.hpp"
#include "rma/messages/slot_transfer.hpp"
#include "rma/messages/zero_copy.hpp"

namespace tilecast::rma::messages {

template <mpb::Port P>
class Sender {
  using Kind = Packet::Kind;
  using Word = typename Connection<P>::Word;

 public:
  Sender(P& port, FlagPoller<P>& poller, const MessageLayout& layout, Lender& lender,
         Operations<P>& operations)
      : port_(port),
        layout_(layout),
        operations_(operations),
        slots_(port, poller, layout, lender) {}

  /// The sends that wait for a clear-to-send.
  [[nodiscard]] std::size_t uncleared() const { return uncleared_; }

  /// True if DMA may go on reading so much data once it has been sent through the mailbox.
  [[nodiscard]] bool leaves_to_dma(std::size_t bytes) const {
    return has_dma() && bytes > layout_.inline_bytes();
  }

  /// False if the message cannot go eagerly now. The peer's outbox must hold no older send.
  bool try_eager(Peer<P>& peer, const Envelope& to, std::span<const std::byte> data,
                 bool synchronous = false) {
    Connection<P>& connection = peer.connection;
    const std::uint32_t payload = connection.payload_for(data.size());
    // A synchronous one that is inline takes no more of the receiver than a ready-to-send would.
    if (data.size() > layout_.eager_bytes() ||
        !((synchronous && payload == 0) || connection.takes_eager())) {
      return false;
    }
    std::uint32_t context = connection.index_of(to.context);
    if (context == Packet::contexts) [[unlikely]] {
      if (!connection.has_room(2, payload)) return false;
      context = connection.name(to.context);
    } else if (!connection.has_room(1, payload)) {
      return false;
    }
    connection.send_data({.kind = Kind::eager,
                          .synchronous = synchronous,
                          .context = context,
                          .length = static_cast<std::uint32_t>(data.size()),
                          .number = static_cast<std::uint32_t>(to.tag)},
                         data);
    count(peer, to);
    return true;
  }

  /// For the send of a blocking call on an idle core, which alone may hold slots before it is
  /// matched: puts chunk 0 at once. False if there are none.
  bool try_slots(Peer<P>& peer, MessageOp& send) {
    if (source_of(send) || !has_room(peer, send.envelope)) return false;
    const std::optional<std::uint64_t> place = slots_.begin(send.out);
    if (!place) return false;
    send_ready(peer, send, Kind::ready_in_slots, *place);
    enter_slots(peer, send);
    return true;
  }

  /// For the oldest operation in the outbox. False if the mailbox is full.
  bool send_header(Peer<P>& peer, MessageOp& send) {
    const Envelope& to = send.envelope;
    send.number = peer.next_sent;
    const bool synchronous = to.synchronous || !peer.connection.takes_eager();
    if (!send.buffered && try_eager(peer, to, send.out, synchronous)) {
      peer.outbox.remove(send);
      send.in_dma = leaves_to_dma(send.out.size());
      if (synchronous) operations_.await_packet(peer, send);
      operations_.settle(send);
      return true;
    }
    if (!has_room(peer, to)) return false;
    peer.outbox.remove(send);
    operations_.await_packet(peer, send);
    if (send.buffered) {
      send.owed = Kind::nothing;
      send_ready(peer, send, Kind::ready_exposed, send.far);
      return true;
    }
    send.owed = Kind::ready;
    ++uncleared_;
    // Where writes are posted, other cores cannot read this one's buffers.
    const mpb::Address source = has_dma() ? mpb::Address{} : source_of(send);
    send_ready(peer, send, source ? Kind::ready_exposed : Kind::ready, source.offset);
    return true;
  }

  /// Takes a packet that is about one of this core's sends.
  void take(Peer<P>& peer, const Packet& packet) {
    if (packet.kind == Kind::ready_to_receive) {
      peer.ready->add(packet, peer.connection.template body<ReadyToReceive>());
      return use_hints(peer);
    }
    MessageOp* const send = operations_.find(peer, MessageOp::Kind::send, packet.number);
    if (send == nullptr) return;  // A ready-to-receive has cleared it.
    matched(*send);
    if (packet.kind != Kind::clear_to_half) operations_.stop_awaiting(peer, *send);
    if (packet.kind == Kind::received) return operations_.settle(*send);
    if (packet.kind != Kind::clear) {
      const auto details = peer.connection.template body<Details>();
      send->far = static_cast<std::size_t>(details.place);
      send->far_bytes = static_cast<std::size_t>(details.bytes);
    }
    operations_.enqueue(peer, peer.cleared, *send, packet.kind);
  }

  /// Moves the data of the peer's cleared sends. True if none is left.
  bool advance(Peer<P>& peer, WatchList& watches) {
    for (;;) {
      // Sends to one core take turns in the slots.
      if (in_slots_ != nullptr && in_slots_->envelope.core == peer.core) {
        if (!slots_.advance(watches)) return false;
        in_slots_->in_slots = false;
        operations_.settle(*std::exchange(in_slots_, nullptr));
      }
      MessageOp* const send = peer.cleared.front();
      if (send == nullptr) return true;
      if (send->owed == Kind::clear ? send_part(peer, *send) : try_put(peer, *send)) continue;
      watches.add(peer.connection.more_credit());
      return false;
    }
  }

 private:
  [[nodiscard]] bool has_dma() const { return mpb::has<&mpb::Capabilities::dma_ports>(port_); }

  [[nodiscard]] mpb::Address source_of(const MessageOp& send) const {
    return zero_copy_address(port_, send.out.data(), send.out.size());
  }

  /// For a ready-to-send, and for the one that names its context if that is new.
  static bool has_room(Peer<P>& peer, const Envelope& to) {
    const bool named = peer.connection.index_of(to.context) < Packet::contexts;
    return peer.connection.has_room(named ? 1 : 2);
  }

  static Packet header(Peer<P>& peer, const Envelope& to, Kind kind, std::size_t bytes) {
    const std::uint32_t index = peer.connection.index_of(to.context);
    return {.kind = kind,
            .context = index < Packet::contexts ? index : peer.connection.name(to.context),
            .length = static_cast<std::uint32_t>(std::min<std::size_t>(bytes, Packet::long_length)),
            .number = static_cast<std::uint32_t>(to.tag)};
  }

  void count(Peer<P>& peer, const Envelope& to) {
    const std::uint32_t number = peer.next_sent++;
    if (!has_dma()) return;
    peer.ready->record(number, key_of(to));
    use_hints(peer);
  }

  void send_ready(Peer<P>& peer, const MessageOp& send, Kind kind, std::uint64_t place) {
    Packet packet = header(peer, send.envelope, kind, send.out.size());
    const Details details{place, packet.length == Packet::long_length ? send.out.size() : 0};
    packet.has_body = details != std::exchange(peer.sent_details, details);
    packet.has_body ? peer.connection.send(packet, details) : peer.connection.send(packet);
    count(peer, send.envelope);
  }

  void matched(MessageOp& send) {
    operations_.matched(send);
    if (send.owed != Kind::ready) return;
    send.owed = Kind::nothing;
    --uncleared_;
  }

  void enter_slots(Peer<P>& peer, MessageOp& send) {
    send.in_slots = true;
    in_slots_ = &send;
    operations_.working().add(peer);
  }

  /// Passes the rest to the slots if there are any, and else sends one chunk through the mailbox.
  bool send_part(Peer<P>& peer, MessageOp& send) {
    Connection<P>& connection = peer.connection;
    const std::span<const std::byte> rest = send.out.subspan(send.moved);
    // The receiver withholds less than half of the ring, and a payload may skip its own length.
    const auto chunk = rest.first(std::min<std::size_t>(rest.size(), layout_.payload_bytes() / 4));
    if (!connection.has_room(1, connection.payload_for(chunk.size()))) return false;

    if (in_slots_ == nullptr && layout_.prefers_slots(rest.size(), false)) {
      if (const std::optional<std::uint64_t> place = slots_.begin(rest)) {
        connection.send({.kind = Kind::in_slots, .number = send.number}, Details{*place});
        peer.cleared.remove(send);
        enter_slots(peer, send);
        return true;
      }
    }
    const auto length = static_cast<std::uint32_t>(chunk.size());
    connection.send_data({.kind = Kind::chunk, .length = length, .number = send.number}, chunk);
    send.moved += length;
    if (length < rest.size()) return true;
    send.in_dma = leaves_to_dma(send.out.size());
    peer.cleared.remove(send);
    operations_.settle(send);
    return true;
  }

  bool try_put(Peer<P>& peer, MessageOp& send) {
    if (!peer.connection.has_room()) return false;
    peer.cleared.remove(send);
    put(peer, send);
    return true;
  }

  void put(Peer<P>& peer, MessageOp& send) {
    const Part part = send.owed == Kind::clear_to_half
                          ? half_of(send.far_bytes, port_.core() < peer.core)
                          : Part{0, send.far_bytes};
    peer.connection.send_after(
        {.from_private = send.out.data() + part.offset,
         .to_address = {peer.core, send.far + part.offset, mpb::Space::remote},
         .bytes = part.bytes},
        {.kind = Kind::delivered, .number = send.number});
    send.in_dma = has_dma();
    operations_.settle(send);
  }

  /// Puts each waiting message whose buffer is known. ready_receives.hpp explains the promise.
  [[gnu::noinline]] void use_hints(Peer<P>& peer) {
    Connection<P>& connection = peer.connection;
    peer.ready->resolve(peer.next_sent, [&](std::uint32_t number, const ReadyToReceive& buffer) {
      MessageOp* const send = operations_.find(peer, MessageOp::Kind::send, number);
      if (send == nullptr || send->owed != Kind::ready || send->out.size() > buffer.capacity ||
          !connection.has_room()) {
        return;
      }
      write_word(port_, connection.here(Word::promised), connection.sent() + 1);
      if (port_.read_flag(connection.here(Word::revoked)) != peer.ready->epoch()) {
        return connection.send({});
      }
      matched(*send);
      operations_.stop_awaiting(peer, *send);
      send->far = static_cast<std::size_t>(buffer.place);
      send->far_bytes = send->out.size();
      put(peer, *send);
    });
  }

  P& port_;
  const MessageLayout& layout_;
  Operations<P>& operations_;
  SlotSender<P> slots_;
  MessageOp* in_slots_ = nullptr;
  std::size_t uncleared_ = 0;
};

}  // namespace tilecast::rma::messages
