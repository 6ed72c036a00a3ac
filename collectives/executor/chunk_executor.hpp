// Moves one call's chunks through a team's cells and slots, and can stop and resume at every flag.
//
// It cannot deadlock. Take the earliest tick that is unfinished on any core. Its sends need only
// berths from earlier ticks, whose readers have published their progress before waiting; and each
// core does a tick's sends before it waits for that tick's receives, or for anything later.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "collectives/executor/chunks.hpp"
#include "collectives/executor/in_flight.hpp"
#include "collectives/schedule/task.hpp"
#include "rma/channel/channel.hpp"

namespace tilecast::collectives {

template <mpb::Port P, ChunkSource C>
class ChunkExecutor {
 public:
  /// The arguments must outlive it.
  ChunkExecutor(rma::Channel<P>& channel, InFlight<P>& in_flight, C& chunks, const Buffers& buffers,
                const mpb::Combiner& combiner)
      : port_(channel.port()),
        channel_(channel),
        in_flight_(in_flight),
        chunks_(chunks),
        buffers_(buffers),
        combiner_(combiner),
        first_(channel.reserve(course().ticks * course().lanes, course().chunk)),
        paced_(pushes() && has_dma() && !channel.fits_cell(course().chunk)) {
    // Senders wait for this core's progress even where it has taken nothing yet.
    if (pushes() && !signals()) report_progress();
  }

  /// True once the call is complete, which it always is for a patient caller.
  bool advance(rma::Impatience watches) {
    const bool complete = signals() ? pass_signals(watches) : move_chunks(watches);
    channel_.progress().publish();
    if (!complete) return false;
    if (has_dma()) in_flight_.release_all();
    if (course().hears_from_all) channel_.progress().all_passed(first_);
    return true;
  }

 private:
  // Constants on a host, where these few instructions count.
  [[nodiscard]] bool pushes() const {
    return !mpb::Coherent<P> && port_.chip().capabilities.posted_writes;
  }
  [[nodiscard]] bool has_dma() const {
    return !mpb::Coherent<P> && port_.chip().capabilities.dma_ports > 0;
  }

  [[nodiscard]] const ChunkPlan& course() const { return chunks_.course(); }
  [[nodiscard]] bool signals() const { return course().chunk == 0; }

  [[nodiscard]] rma::Sequence position(std::uint64_t tick, std::uint32_t lane = 0) const {
    return first_ + tick * course().lanes + lane;
  }

  /// A signal is the core's progress itself, so it needs no berth.
  bool pass_signals(rma::Impatience watches) {
    rma::Progress<P>& progress = channel_.progress();
    for (;; chunks_.taken()) {
      for (; offer_is_due(chunks_); chunks_.offered()) {
        progress.reach(position(chunks_.offer().tick) + 1);
        progress.publish();
      }
      if (!chunks_.receiving()) return true;
      const RecvChunk& take = chunks_.take();
      if (!progress.passed(take.peer, position(take.tick) + 1, watches)) return false;
    }
  }

  bool move_chunks(rma::Impatience watches) {
    // What is not yet due is only tried, and then left for later.
    rma::WatchList ignored({});
    for (;;) {
      while (chunks_.sending()) {
        const bool due = offer_is_due(chunks_);
        if (!due && !(chunks_.offer_is_early() && may_run_ahead())) break;
        if (offer(due || watches != nullptr ? watches : &ignored)) continue;
        if (due) return false;
        refused_in_ = chunks_.take().tick;
        break;
      }
      if (!chunks_.receiving()) return true;
      channel_.progress().publish();
      if (!take(watches)) return false;
    }
  }

  /// A look at a receiver's progress stalls a paced core for a round trip over busy links, so it
  /// looks in vain at most once in a tick.
  [[nodiscard]] bool may_run_ahead() const {
    const std::uint64_t now = chunks_.take().tick;
    return !paced_ || (chunks_.offer().tick <= now + 1 && refused_in_ != now);
  }

  void report_progress() {
    channel_.progress().reach(position(chunks_.receiving() ? chunks_.take().tick : course().ticks));
  }

  bool offer(rma::Impatience watches) {
    const std::optional<rma::SlotRef> berth = claim(watches);
    if (!berth) return false;
    const SendChunk& offer = chunks_.offer();
    const mpb::Move move{.from_private = buffers_.at(offer.block),
                         .to_mpb = berth->data(),
                         .bytes = offer.block.bytes,
                         .then = berth->ready(),
                         .link = pushes() ? offer.link : mpb::Direction::any};
    if (pushes() && has_dma()) {
      rma::start(port_, move);
      if (!channel_.fits_cell(move.bytes)) in_flight_.add(move.from_private, move.bytes);
    } else {
      rma::move(port_, move);
    }
    offered();
    return true;
  }

  /// The books come after the data, which can travel meanwhile.
  void offered() {
    if (!pushes()) channel_.post(position(chunks_.offer().tick), chunks_.readers());
    if constexpr (mpb::Coherent<P>) expect_again(chunks_.offer());
    chunks_.offered();
  }

  /// A short call is likely to come again: next, or after another core has been the root.
  void expect_again(const SendChunk& offer) {
    if (course().chunk > mpb::longest_expected) return;
    const rma::Sequence at = position(offer.tick + course().ticks, offer.lane);
    channel_.expect(at, offer.block.bytes);
    if (!chunks_.receiving())
      channel_.expect(at + course().ticks * course().lanes, offer.block.bytes);
  }

  /// The berth for the next offer, if it is free. The caller must then fill it.
  std::optional<rma::SlotRef> claim(rma::Impatience watches) {
    const SendChunk& offer = chunks_.offer();
    const rma::Sequence at = position(offer.tick, offer.lane);
    const std::size_t bytes = offer.block.bytes;
    if (pushes()) {
      if (!channel_.free_at(offer.peer, at, bytes, watches)) return std::nullopt;
      return channel_.berth(channel_.group().core(offer.peer), at, bytes);
    }
    if (!channel_.free_here(at, bytes, watches)) return std::nullopt;
    return channel_.berth(port_.core(), at, bytes);
  }

  bool take(rma::Impatience watches) {
    const RecvChunk& take = chunks_.take();
    mpb::Move move{.to_private = buffers_.at(take.into), .bytes = take.into.bytes};
    if (take.combine != Combine::none) {
      move.fold = {.combiner = &combiner_,
                   .operand = buffers_.at(take.operand),
                   .operand_first = take.combine == Combine::append};
    }
    if (take.peer != Receive::local) {
      const int host = pushes() ? port_.core() : channel_.group().core(take.peer);
      const rma::SlotRef berth = channel_.berth(host, position(take.tick, take.lane), move.bytes);
      const mpb::Watch watch = berth.filled();
      const mpb::FlagValue seen = channel_.progress().look(watch, watches);
      if (watches != nullptr && !watch.met_by(seen)) return false;
      move.from_mpb = berth.data();
      if (paced_ && take.tick > 0) channel_.progress().infer(take.peer, position(take.tick - 1));
    } else {
      move.from_private = buffers_.at(take.source);
    }

    // In a call that is in place, a local copy may be one onto itself.
    if (move.from_private != move.to_private || take.combine != Combine::none) deliver(move);
    const std::uint64_t tick = take.tick;
    chunks_.taken();
    if (!chunks_.receiving() || chunks_.take().tick != tick) report_progress();
    return true;
  }

  /// A core that copies each line itself relays it in the same move, and so reads it only once.
  void deliver(mpb::Move& move) {
    if (has_dma()) {
      in_flight_.release(move.to_private, move.bytes);
    } else if (chunks_.offer_relays_take()) {
      rma::WatchList ignored({});
      if (const std::optional<rma::SlotRef> berth = claim(&ignored)) {
        move.to_mpb = berth->data();
        move.then = berth->ready();
        if (chunks_.take_is_transient()) move.to_private = nullptr;
        rma::move(port_, move);
        offered();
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
  rma::Sequence first_;
  /// No member offers more than one tick ahead of its takes. A chunk of tick t then shows that its
  /// sender has taken all before tick t - 1, so cores that exchange need not look at each other.
  bool paced_;
  std::optional<std::uint64_t> refused_in_;  ///< The last tick in which an early offer failed.
};

}  // namespace tilecast::collectives
