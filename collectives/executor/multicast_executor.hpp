// Runs a schedule whose root multicasts into the same slot of every member's channel.
//
// The root cannot afford to read every credit, so the members count themselves (counters.hpp).
// Round i says that they have received all before the call's tick i * H, where H is half of the
// chunks that the ring holds. So the root fills one half while the other is being read. In a
// barrier, the members' signal is round 0.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/memory/inplace_vector.hpp"
#include "collectives/executor/chunk_iterator.hpp"
#include "collectives/executor/moves.hpp"
#include "rma/access/multicast.hpp"
#include "rma/channel/counters.hpp"

namespace tilecast::collectives {

template <mpb::Port P>
class MulticastExecutor {
 public:
  /// The arguments must outlive it.
  MulticastExecutor(rma::Channel<P>& channel, rma::Counters<P>& counters, ChunkIterator& chunks,
                    const Buffers& buffers)
      : channel_(channel),
        counters_(counters),
        chunks_(chunks),
        buffers_(buffers),
        first_(channel.reserve(chunks.plan().ticks, chunks.plan().chunk)),
        half_(std::max(channel.depth(chunks.plan().chunk) / 2, 1U)),
        lag_(channel.depth(chunks.plan().chunk) > 1 ? 1 : 0) {
    channel_.credits().acknowledge(first_);
  }

  /// True once the call is complete, which it always is if `mode` blocks.
  bool advance(const rma::WaitMode& mode) {
    bool moved = true;
    while (moved && (chunks_.sending() || chunks_.receiving())) {
      if (send_is_due(chunks_)) {
        moved = chunks_.next_send().peer == everyone ? multicast(mode) : signal_root();
      } else {
        moved = chunks_.next_recv().peer == everyone ? await_signals(mode) : receive(mode);
      }
    }
    if (moved) finish();
    channel_.credits().publish();
    return moved;
  }

 private:
  [[nodiscard]] const ChunkPlan& plan() const { return chunks_.plan(); }

  /// The root sends a tick's chunk after this round, and before anybody can begin the second next.
  [[nodiscard]] std::uint64_t round_before(std::uint64_t tick) const {
    return std::max(tick / half_, lag_) - lag_;
  }

  void begin_rounds_up_to(std::uint64_t round) {
    while (rounds_ <= round) counters_.begin(rounds_++);
  }

  bool await_round(std::uint64_t round, const rma::WaitMode& mode) {
    begin_rounds_up_to(round);
    if (!counters_.complete(round, mode)) return false;
    channel_.credits().all_passed(first_ + round * half_);
    return true;
  }

  [[nodiscard]] rma::Sequence credit_for(const SendChunk& send) const {
    return channel_.reuse_limit(first_ + send.tick, send.block.bytes);
  }
  [[nodiscard]] bool has_credit(const SendChunk& send) const {
    return channel_.credits().all_have_passed(credit_for(send));
  }

  /// A member that is still computing has not been counted, but may well have finished with the
  /// slot. So the root reads credits, one by one, for as long as the first round is not complete.
  bool await_credit(const SendChunk& send, const rma::WaitMode& mode) {
    if (!mpb::reached(first_, credit_for(send))) return await_round(round_before(send.tick), mode);
    const Group& group = channel_.group();
    for (; asked_ < group.size; ++asked_) {
      if (await_round(round_before(send.tick), rma::WaitMode::poll())) break;
      if (group.core(asked_) == channel_.port().core()) continue;
      if (!channel_.credits().passed(asked_, credit_for(send), mode)) return false;
    }
    asked_ = 0;
    if (!has_credit(send)) channel_.credits().all_passed(credit_for(send));
    return true;
  }

  /// Sends all the chunks that have credit in one go, so that they share a reservation of the path.
  bool multicast(const rma::WaitMode& mode) {
    if (!has_credit(chunks_.next_send()) && !await_credit(chunks_.next_send(), mode)) return false;
    base::InplaceVector<mpb::Move, most_linked_chunks> moves;
    do {
      const SendChunk& send = chunks_.next_send();
      const rma::SlotRef slot = channel_.locate(0, first_ + send.tick, send.block.bytes);
      mpb::Move move{.from_private = buffers_.at(send.block),
                     .to_address = slot.data(),
                     .bytes = send.block.bytes,
                     .then = slot.ready()};
      if (move.bytes == 0) carry_signal(move);
      moves.push_back(move);
      chunks_.pop_send();
    } while (moves.size() < most_linked_chunks && send_is_due(chunks_) &&
             has_credit(chunks_.next_send()));
    rma::start_multicast(
        channel_.port(),
        {.moves = moves, .tiles = channel_.group().multicast_tiles.value_or(mpb::TileRange{})});
    return true;
  }

  bool await_signals(const rma::WaitMode& mode) {
    if (!await_round(0, mode)) return false;
    chunks_.pop_recv();
    return true;
  }

  bool signal_root() {
    counters_.add_at(chunks_.next_send().peer, rounds_++);
    chunks_.pop_send();
    return true;
  }

  bool receive(const rma::WaitMode& mode) {
    const RecvChunk& recv = chunks_.next_recv();
    if (recv.tick == rounds_ * half_ && rounds_ <= last_round()) {
      counters_.add_at(recv.peer, rounds_++);
    }
    const rma::SlotRef slot =
        channel_.locate(channel_.port().core(), first_ + recv.tick, recv.into.bytes);
    if (!slot.filled().met_by(channel_.credits().await(slot.filled(), mode))) return false;
    if (recv.into.bytes > 0) {
      channel_.fetch({.from_address = slot.data(),
                      .to_private = buffers_.at(recv.into),
                      .bytes = recv.into.bytes});
    }
    chunks_.pop_recv();
    return true;
  }

  [[nodiscard]] std::uint64_t last_round() const {
    return plan().chunk == 0 ? 0 : round_before(plan().ticks - 1);
  }

  void finish() {
    channel_.credits().acknowledge(first_ + plan().ticks);
    if (plan().hears_from_all) channel_.credits().all_passed(first_);
    if (!chunks_.is_root()) return;
    begin_rounds_up_to(last_round());
    if (!channel_.fits_cell(plan().chunk)) channel_.port().await_all_but(0);
  }

  rma::Channel<P>& channel_;
  rma::Counters<P>& counters_;
  ChunkIterator& chunks_;
  const Buffers& buffers_;
  rma::Sequence first_;
  std::uint64_t half_;
  std::uint64_t lag_;         ///< Zero if the ring has one slot, and so no halves.
  std::uint64_t rounds_ = 0;  ///< Those that this core has begun, or been counted in.
  int asked_ = 0;             ///< The ranks below this have credit for the next send.
};

}  // namespace tilecast::collectives
