// What a core keeps for each core with which it exchanges messages, and the lists of those that
// need its attention. Nothing is allocated for a pair before its first message.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/memory/arena.hpp"
#include "base/memory/intrusive_list.hpp"
#include "rma/messages/connection.hpp"
#include "rma/messages/doorbell.hpp"
#include "rma/messages/message_op.hpp"
#include "rma/messages/ready_receives.hpp"
#include "rma/messages/slot_transfer.hpp"

namespace tilecast::rma::messages {

struct AwaitedLink : base::ListLink {};
struct WorkingLink : base::ListLink {};
struct TurnLink : base::ListLink {};

template <mpb::Port P>
struct Peer : AwaitedLink, WorkingLink, TurnLink {
  Peer(const Connection<P>& its_connection, int its_core, std::uint32_t first_number)
      : connection(its_connection),
        core(its_core),
        next_sent(first_number),
        next_taken(first_number) {}

  Connection<P> connection;
  int core;
  std::uint32_t next_sent;  ///< The number of the next message each way.
  std::uint32_t next_taken;
  std::size_t unexpected = 0;
  std::size_t held_bytes = 0;  ///< What the eager ones among them take of the arena.

  OpQueue outbox;   ///< Sends that have yet to go, in order, and receives that owe a reply.
  OpQueue cleared;  ///< Sends that have their clear-to-send.
  Details sent_details = {};  ///< Of the latest ready-to-send each way.
  Details taken_details = {};

  MessageOp* reading = nullptr;  ///< The receive that is passing through the peer's slots.
  SlotReceiver slots = {};

  ReadyReceives* ready = nullptr;  ///< Only with DMA.
  std::uint32_t epoch = 0;         ///< Of this core's own ready-to-receive packets.
  bool epoch_used = false;

  std::size_t awaiting = 0;  ///< Operations that wait for a packet from it.
  Sequence announced = 0;    ///< Its packets, as the doorbell last gave them.
};

template <mpb::Port P>
class Peers {
 public:
  Peers(P& port, base::Arena& arena, const MessageLayout& layout, std::uint32_t first_number)
      : port_(port),
        arena_(arena),
        layout_(layout),
        doorbell_(port, layout),
        first_number_(first_number) {}

  [[nodiscard]] Peer<P>* find(int core) const {
    if (table_.empty()) return nullptr;
    const auto index = static_cast<std::size_t>(core);
    Peer<P>* const* const row = table_[index / row_length];
    return row == nullptr ? nullptr : row[index % row_length];
  }

  Peer<P>& operator[](int core) {
    Peer<P>* const peer = find(core);
    return peer != nullptr ? *peer : connect(core);
  }

  Doorbell<P>& doorbell() {
    if (table_.empty()) open();
    return doorbell_;
  }

  /// Those from which some operation waits for a packet.
  [[nodiscard]] const auto& awaited() const { return awaited_; }
  [[nodiscard]] std::size_t awaited_count() const { return awaited_count_; }
  void await(Peer<P>& peer) {
    if (peer.awaiting++ > 0) return;
    awaited_.push_back(peer);
    ++awaited_count_;
  }
  void stop_awaiting(Peer<P>& peer) {
    if (--peer.awaiting > 0) return;
    awaited_.remove(peer);
    --awaited_count_;
  }

 private:
  static constexpr std::size_t row_length = 256;

  [[nodiscard]] std::size_t cores() const { return static_cast<std::size_t>(port_.chip().cores); }

  template <class T>
  std::span<T*> null_pointers(std::size_t count) {
    const std::span<T*> pointers = allocate_array<T*>(port_, arena_, count);
    std::fill(pointers.begin(), pointers.end(), nullptr);
    return pointers;
  }

  [[gnu::cold, gnu::noinline]] void open() {
    table_ = null_pointers<Peer<P>*>((cores() + row_length - 1) / row_length);
    populate(layout_.count(port_.core(), 0), cores() * layout_.count_bytes());
  }

  [[gnu::cold, gnu::noinline]] Peer<P>& connect(int core) {
    const int self = port_.core();
    Doorbell<P>& opened = doorbell();
    populate(layout_.count(core, self), layout_.count_bytes());
    populate(layout_.mailbox(core, self), layout_.mailbox_bytes());
    populate(layout_.mailbox(self, core), layout_.mailbox_bytes());
    auto& peer = allocate<Peer<P>>(port_, arena_, 0, Connection<P>(port_, layout_, opened, core),
                                   core, first_number_);
    if (mpb::has<&mpb::Capabilities::dma_ports>(port_)) {
      peer.ready = &allocate<ReadyReceives>(port_, arena_, 0);
    }
    const auto index = static_cast<std::size_t>(core);
    Peer<P>**& row = table_[index / row_length];
    if (row == nullptr) row = null_pointers<Peer<P>>(std::min(row_length, cores())).data();
    row[index % row_length] = &peer;
    return peer;
  }

  void populate([[maybe_unused]] mpb::Address first, [[maybe_unused]] std::size_t bytes) {
    if (!layout_.has_doorbell()) return;
    if (!mpb::has<&mpb::Capabilities::remote_memory>(port_)) {
      fail(port_, "messages need remote memory, and this chip has none");
    }
    if constexpr (mpb::PopulatesOnDemand<P>) {
      const base::Text refusal = port_.populate(first, bytes);
      if (!refusal.empty()) fail(port_, "there is no room for a mailbox: ", refusal.view());
    }
  }

  P& port_;
  base::Arena& arena_;
  const MessageLayout& layout_;
  Doorbell<P> doorbell_;
  std::uint32_t first_number_;
  std::span<Peer<P>**> table_;  ///< By core, in rows. A row is made for its first peer.
  base::IntrusiveList<Peer<P>, AwaitedLink> awaited_;
  std::size_t awaited_count_ = 0;
};

}  // namespace tilecast::rma::messages
