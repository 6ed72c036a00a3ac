// The operations that a core has under way, and what each still waits for. Both halves of the
// protocol (sender.hpp, receiver.hpp) record them here.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/memory/arena.hpp"
#include "base/memory/intrusive_list.hpp"
#include "rma/messages/keyed_queues.hpp"
#include "rma/messages/message_op.hpp"
#include "rma/messages/peers.hpp"

namespace tilecast::rma::messages {

template <mpb::Port P>
class Operations {
 public:
  using Unmatched = base::IntrusiveList<MessageOp, UnmatchedLink>;
  using Working = base::IntrusiveList<Peer<P>, WorkingLink>;

  Operations(P& port, base::Arena& arena, Peers<P>& peers)
      : peers_(peers), by_number_(port, arena) {}

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] const Unmatched& unmatched() const { return unmatched_; }
  /// The peers for which there is something to send, put or get.
  [[nodiscard]] Working& working() { return working_; }

  void open(MessageOp& op) {
    ++count_;
    unmatched_.push_back(op);
  }
  void matched(MessageOp& op) { unmatched_.remove(op); }

  /// An operation is done once it has nothing to wait for, and nothing to send.
  void settle(MessageOp& op) {
    if (op.entry.is_queued() || OpQueue::is_listed(op) || op.in_slots) return;
    unmatched_.remove(op);
    op.finish();
    --count_;
  }

  void enqueue(Peer<P>& peer, OpQueue& queue, MessageOp& op, Packet::Kind owed) {
    op.owed = owed;
    queue.add(op);
    working_.add(peer);
  }

  void await_packet(Peer<P>& peer, MessageOp& op) {
    by_number_.append(op);
    peers_.await(peer);
  }
  void stop_awaiting(Peer<P>& peer, MessageOp& op) {
    by_number_.remove(op);
    peers_.stop_awaiting(peer);
  }
  /// Null if no such operation waits for a packet.
  [[nodiscard]] MessageOp* find(const Peer<P>& peer, MessageOp::Kind kind, std::uint32_t number) {
    return by_number_.oldest(key_for(peer.core, kind, number));
  }

 private:
  static Key key_for(int core, MessageOp::Kind kind, std::uint32_t number) {
    return {static_cast<std::uint64_t>(kind), core, static_cast<int>(number)};
  }

  struct ByNumber {
    static Entry<MessageOp>& entry(MessageOp& op) { return op.entry; }
    static Key key(const MessageOp& op) {
      const bool sends = op.kind == MessageOp::Kind::send;
      return key_for(sends ? op.envelope.core : op.arrival.core, op.kind, op.number);
    }
  };

  Peers<P>& peers_;
  KeyedQueues<MessageOp, ByNumber, P> by_number_;
  Unmatched unmatched_;
  Working working_;
  std::size_t count_ = 0;
};

}  // namespace tilecast::rma::messages
