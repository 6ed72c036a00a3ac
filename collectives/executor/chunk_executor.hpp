// Sends and receives one call's chunks through the team's channel. It can stop at any flag and
// resume.
//
// It cannot deadlock. Consider the earliest tick that is unfinished on any core. Its sends need
// only slots of earlier ticks, whose readers published their credit before they waited. And each
// core does a tick's sends before it waits for that tick's receives, or for anything later. A
// held chunk delays its credit by at most `held_ticks` + `slot_lead` ticks, and each lane then has
// more slots than that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "collectives/executor/chunks.hpp"
#include "collectives/executor/held_chunks.hpp"
#include "collectives/executor/in_flight.hpp"
#include "collectives/executor/moves.hpp"
#include "collectives/executor/put_targets.hpp"
#include "collectives/schedule/pacing.hpp"
#include "collectives/schedule/task.hpp"
#include "rma/channel/channel.hpp"

namespace tilecast::collectives {

template <mpb::Port P, ChunkSource C>
class ChunkExecutor {
 public:
  /// The arguments must outlive it. `targets` is null unless the call is zero-copy.
  ChunkExecutor(rma::Channel<P>& channel, InFlight<P>& in_flight, C& chunks, const Buffers& buffers,
                const mpb::Combiner& combiner, PutTargets<P>* targets = nullptr)
      : port_(channel.port()),
        channel_(channel),
        in_flight_(in_flight),
        chunks_(chunks),
        buffers_(buffers),
        combiner_(combiner),
        targets_(targets),
        first_(channel.reserve(plan().ticks * plan().lanes, plan().chunk)),
        paced_(pushes() && has_dma() && !channel.fits_cell(plan().chunk)),
        holds_(paced_ && plan().may_hold &&
               channel.depth(plan().chunk) / plan().lanes >= holding_depth) {
    // Senders wait for this core's credit even if it has received nothing yet.
    if (pushes() && !on_credit_line()) acknowledge_received();
  }

  /// True once the call is complete, which it always is if `mode` blocks.
  bool advance(const rma::WaitMode& mode) {
    const bool complete = on_credit_line() ? pass_signals(mode) : move_chunks(mode);
    channel_.credits().publish();
    if (!complete) return false;
    if (has_dma()) in_flight_.await_all();
    if (plan().hears_from_all) channel_.credits().all_passed(first_);
    return true;
  }

 private:
  // These are constants on the shared-memory port, where each instruction counts.
  [[nodiscard]] bool pushes() const { return mpb::has<&mpb::Capabilities::posted_writes>(port_); }
  [[nodiscard]] bool has_dma() const { return mpb::has<&mpb::Capabilities::dma_ports>(port_); }

  [[nodiscard]] bool holds() const { return !configuration::small && has_dma() && holds_; }
  [[nodiscard]] bool zero_copy() const { return pushes() && targets_ != nullptr; }
  [[nodiscard]] const ChunkPlan& plan() const { return chunks_.plan(); }
  [[nodiscard]] bool on_credit_line() const { return plan().on_credit_line; }

  [[nodiscard]] rma::Sequence sequence(std::uint64_t tick, std::uint32_t lane = 0) const {
    return first_ + tick * plan().lanes + lane;
  }

  /// Such a signal needs no cell: the sender raises its credit, and the receiver waits for that.
  bool pass_signals(const rma::WaitMode& mode) {
    rma::Credits<P>& credits = channel_.credits();
    for (;; chunks_.pop_recv()) {
      for (; send_is_due(chunks_); chunks_.pop_send()) {
        credits.acknowledge(sequence(chunks_.next_send().tick) + 1);
        credits.publish();
      }
      if (!chunks_.receiving()) return true;
      const RecvChunk& recv = chunks_.next_recv();
      if (!credits.passed(recv.peer, sequence(recv.tick) + 1, mode)) return false;
    }
  }

  bool move_chunks(const rma::WaitMode& mode) {
    // A send that is not due yet is tried without waiting.
    for (;;) {
      while (chunks_.sending()) {
        const bool due = send_is_due(chunks_);
        if (!due && !(chunks_.send_is_ready() && may_run_ahead())) break;
        if (send_chunk(due || !mode.blocks() ? mode : rma::WaitMode::poll())) continue;
        if (due) return false;
        failed_in_ = chunks_.next_recv().tick;
        break;
      }
      if (holds()) release_held(chunks_.receiving() ? chunks_.next_recv().tick : UINT64_MAX, 0);
      if (!chunks_.receiving()) return true;
      channel_.credits().publish();
      if (!recv_chunk(mode)) return false;
    }
  }

  [[nodiscard]] std::uint64_t lead(bool put) const {
    return put && zero_copy() ? plan().put_lead : slot_lead;
  }

  /// Reading a receiver's credit stalls a paced core for a round trip over busy links, so an early
  /// send is not retried within the tick in which it failed.
  [[nodiscard]] bool may_run_ahead() const {
    const std::uint64_t now = chunks_.next_recv().tick;
    return !paced_ ||
           (chunks_.next_send().tick <= now + lead(chunks_.next_send().put) && failed_in_ != now);
  }

  void acknowledge_received() {
    std::uint64_t tick = chunks_.receiving() ? chunks_.next_recv().tick : plan().ticks;
    if (holds() && !held_.empty()) tick = held_.front().tick;
    channel_.credits().acknowledge(sequence(tick));
  }

  /// Frees the slots that are more than `held_ticks` older than tick `now` - `ahead`. The moves
  /// that read them have been started, and are usually complete. `in_flight_` knows each of those
  /// by its operand.
  void release_held(std::uint64_t now, std::uint64_t ahead) {
    for (; !held_.empty() && held_.front().tick + held_ticks + ahead < now; held_.pop()) {
      in_flight_.await_reads_of(held_.front().operand, 1);
    }
    acknowledge_received();
  }

  bool send_chunk(const rma::WaitMode& mode) {
    // The receiver infers from this chunk that these slots are free.
    if (holds()) release_held(chunks_.next_send().tick, slot_lead);
    if (zero_copy() && chunks_.next_send().put) {
      const std::optional<mpb::Address> output =
          targets_->output_of(chunks_.next_send().peer, mode);
      if (!output) return false;
      if (*output) return put_chunk(*output, mode);
    }
    const std::optional<rma::SlotRef> slot = claim_slot(mode);
    if (!slot) return false;
    const SendChunk& send = chunks_.next_send();
    mpb::Move move{.from_private = buffers_.at(send.block),
                   .to_address = slot->data(),
                   .bytes = send.block.bytes,
                   .then = slot->ready(),
                   .hint = pushes() ? send.hint : mpb::Direction::any};
    if (pushes() && move.bytes == 0) carry_signal(move);
    if (pushes() && has_dma()) {
      if (holds()) held_.redirect(move, port_.core(), combiner_);
      rma::start(port_, move);
      const std::byte* const source = move.from_address ? move.fold.operand : move.from_private;
      if (!channel_.fits_cell(move.bytes)) in_flight_.add(source, move.bytes);
    } else {
      rma::move(port_, move);
    }
    finish_send();
    return true;
  }

  /// Writes the chunk to its place in the peer's output. The cell carries only the flag.
  bool put_chunk(mpb::Address output, const rma::WaitMode& mode) {
    const SendChunk& send = chunks_.next_send();
    const rma::Sequence at = sequence(send.tick, send.lane);
    if (!channel_.free_at(send.peer, at, 0, mode)) return false;
    const std::byte* const source = buffers_.at(send.block);
    rma::start(port_, {.from_private = source,
                       .to_address = output + send.target,
                       .bytes = send.block.bytes,
                       .then = channel_.locate(output.core, at, 0).ready(),
                       .hint = send.hint});
    in_flight_.add(source, send.block.bytes);
    finish_send();
    return true;
  }

  /// Records the readers after the put is issued, so that bookkeeping overlaps the transfer.
  void finish_send() {
    if (!pushes()) channel_.record_readers(sequence(chunks_.next_send().tick), chunks_.readers());
    if constexpr (P::capabilities.coherent) prefetch_next_call(chunks_.next_send());
    chunks_.pop_send();
  }

  /// A short call is likely to be repeated: next, or after another core has been the root. So this
  /// prefetches the slots of both.
  void prefetch_next_call(const SendChunk& send) {
    if (plan().chunk > mpb::max_prefetch_bytes) return;
    const rma::Sequence at = sequence(send.tick + plan().ticks, send.lane);
    channel_.prefetch(at, send.block.bytes);
    if (!chunks_.receiving()) channel_.prefetch(at + plan().ticks * plan().lanes, send.block.bytes);
  }

  /// The slot for the next send, if it is free. The caller must then fill it.
  std::optional<rma::SlotRef> claim_slot(const rma::WaitMode& mode) {
    const SendChunk& send = chunks_.next_send();
    const rma::Sequence at = sequence(send.tick, send.lane);
    const std::size_t bytes = send.block.bytes;
    if (pushes()) {
      if (!channel_.free_at(send.peer, at, bytes, mode)) return std::nullopt;
      return channel_.locate(channel_.group().core(send.peer), at, bytes);
    }
    if (!channel_.free_here(at, bytes, mode)) return std::nullopt;
    return channel_.locate(port_.core(), at, bytes);
  }

  bool recv_chunk(const rma::WaitMode& mode) {
    const RecvChunk& recv = chunks_.next_recv();
    mpb::Move move{.to_private = buffers_.at(recv.into), .bytes = recv.into.bytes};
    if (recv.combine != Combine::none) {
      move.fold = {.combiner = &combiner_,
                   .operand = buffers_.at(recv.operand),
                   .operand_first = recv.combine == Combine::append};
    }
    if (recv.peer != Receive::local) {
      const int owner = pushes() ? port_.core() : channel_.group().core(recv.peer);
      const rma::SlotRef slot = channel_.locate(owner, sequence(recv.tick, recv.lane), move.bytes);
      const mpb::Watch watch = slot.filled();
      const mpb::FlagValue seen = channel_.credits().await(watch, mode);
      if (!mode.blocks() && !watch.met_by(seen)) return false;
      move.from_address = slot.data();
      const std::uint64_t lag = lead(recv.put) + (holds() ? held_ticks : 0);
      if (paced_ && recv.tick >= lag)
        channel_.credits().infer(recv.peer, sequence(recv.tick - lag));
    } else {
      move.from_private = buffers_.at(recv.source) + recv.skipped;
    }

    // In a call that is in place, a local copy may be one onto itself.
    const bool in_place = move.from_private == move.to_private && recv.combine == Combine::none;
    const bool is_signal = pushes() && move.bytes == 0;
    if (recv.stride.piece != 0) [[unlikely]] {
      pack(recv);
    } else if (holds() && recv.transient && !held_.full() && !channel_.fits_cell(move.bytes)) {
      held_.push({recv.tick, move.to_private, move.fold.operand,
                  static_cast<std::uint32_t>(move.from_address.offset), move.fold.operand_first});
    } else if (!in_place && !is_signal && !(zero_copy() && recv.put && targets_->takes_puts())) {
      deliver(move);
    }
    const std::uint64_t tick = recv.tick;
    chunks_.pop_recv();
    if (!chunks_.receiving() || chunks_.next_recv().tick != tick) acknowledge_received();
    return true;
  }

  void pack(const RecvChunk& recv) {
    std::byte* const into = buffers_.at(recv.into);
    if (has_dma()) in_flight_.await_reads_of(into, recv.into.bytes);
    copy_pieces(port_, buffers_.at(recv.source), recv.stride, recv.skipped,
                {into, recv.into.bytes});
  }

  /// Without DMA, a chunk that is forwarded is copied to memory and to the next slot in one move,
  /// so that it is read only once. With DMA the core would then wait for the whole transfer.
  void deliver(mpb::Move& move) {
    if (has_dma()) {
      in_flight_.await_reads_of(move.to_private, move.bytes);
    } else if (chunks_.send_relays_recv()) {
      if (const std::optional<rma::SlotRef> slot = claim_slot(rma::WaitMode::poll())) {
        move.to_address = slot->data();
        move.then = slot->ready();
        if (chunks_.recv_is_transient()) move.to_private = nullptr;
        rma::move(port_, move);
        finish_send();
        return;
      }
    }
    channel_.fetch(move);
  }

  P& port_;
  rma::Channel<P>& channel_;
  InFlight<P>& in_flight_;
  C& chunks_;
  const Buffers& buffers_;
  const mpb::Combiner& combiner_;
  PutTargets<P>* targets_;
  rma::Sequence first_;
  /// If set, no member sends more than `lead` ticks ahead of its receives. A chunk of tick t then
  /// shows that its sender has received all before tick t - `lead`, which saves reading that
  /// sender's credit. If chunks are held, it shows `held_ticks` fewer ticks.
  bool paced_;
  bool holds_;  ///< The same on all members.
  /// The last tick in which an early send failed. Valgrind would report the test of an empty
  /// optional.
  std::uint64_t failed_in_ = UINT64_MAX;
  HeldChunks held_;
};

}  // namespace tilecast::collectives
