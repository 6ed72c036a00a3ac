// Runs any schedule through a team's cells and slots, and can stop and resume at every flag.
//
// It cannot deadlock. Take the earliest tick that is unfinished on any core. Its sends need only
// berths from earlier ticks, whose readers have published their progress before waiting; and each
// core does a tick's sends before it waits for that tick's receives, or for anything later.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "collectives/channel.hpp"
#include "collectives/in_flight.hpp"
#include "collectives/walk.hpp"

namespace tilecast::collectives {

template <mpb::Port P>
class Engine {
 public:
  Engine(P& port, Channel<P>& channel, int rank)
      : port_(port),
        channel_(channel),
        in_flight_(port),
        rank_(rank),
        pushes_(port.chip().posted_writes),
        has_dma_(port.chip().dma_ports > 0) {}

  /// `task` must last until `advance` returns true.
  void begin(const Task& task) {
    task_ = &task;
    problem_ = task.problem;
    buffers_ = task.buffers;
    remaining_ = task.problem.bytes;
    begin_segment();
  }

  /// True once the task is complete, which it always is for a patient caller.
  bool advance(Impatience watches) {
    while (advance_segment(watches)) {
      if (remaining_ == 0) return true;
      buffers_.input += problem_.bytes;
      if (buffers_.output != nullptr) buffers_.output += problem_.bytes;
      begin_segment();
    }
    return false;
  }

  /// Working space for whoever reads a schedule while the engine is idle.
  [[nodiscard]] Step& spare_step() { return walk_.spare_step(); }

 private:
  void begin_segment() {
    const Plan& plan = task_->plan;
    problem_.bytes =
        plan.segment_bytes == 0 ? remaining_ : std::min(remaining_, plan.segment_bytes);
    remaining_ -= problem_.bytes;
    const Shape shape = plan.schedule.shape(problem_, plan.schedule.parameters);
    signals_ = shape.longest == 0;
    lanes_ = signals_ ? 1 : static_cast<std::uint32_t>(pushes_ ? shape.in_lanes : shape.out_lanes);
    walk_.begin(plan.schedule, problem_, shape, buffers_, rank_, signals_ || !pushes_);
    const std::size_t chunk = std::min(plan.schedule.parameters.chunk, shape.longest);
    first_ = channel_.reserve(walk_.ticks() * lanes_, chunk);
    paced_ = pushes_ && has_dma_ && !channel_.fits_cell(chunk);
    refused_in_.reset();
    // Senders wait for this core's progress even where it has taken nothing yet.
    if (pushes_ && !signals_) report_progress();
  }

  bool advance_segment(Impatience watches) {
    const bool complete = move_chunks(watches);
    channel_.progress().publish();
    if (!complete) return false;
    in_flight_.release_all();
    if (hears_from_all(problem_, rank_)) channel_.progress().all_passed(first_);
    return true;
  }

  bool move_chunks(Impatience watches) {
    // What is not yet due is only tried, and then left for later.
    rma::WatchList ignored({});
    for (;;) {
      while (walk_.offer_is_due()) {
        if (!offer(watches)) return false;
      }
      if (!walk_.receiving()) return true;
      while (walk_.offer_is_early() && may_run_ahead()) {
        if (offer(watches != nullptr ? watches : &ignored)) continue;
        refused_in_ = walk_.take().tick;
        break;
      }
      channel_.progress().publish();
      if (!take(watches)) return false;
    }
  }

  /// A look at a receiver's progress stalls a paced core for a round trip over busy links, so it
  /// looks in vain at most once in a tick.
  [[nodiscard]] bool may_run_ahead() const {
    const std::uint64_t now = walk_.take().tick;
    return !paced_ || (walk_.offer().tick <= now + 1 && refused_in_ != now);
  }

  [[nodiscard]] Position position(std::uint64_t tick, Lanes lanes = {}) const {
    return first_ + tick * lanes_ + static_cast<std::uint32_t>(pushes_ ? lanes.in : lanes.out);
  }

  void report_progress() {
    channel_.progress().reach(position(walk_.receiving() ? walk_.take().tick : walk_.ticks()));
  }

  bool offer(Impatience watches) {
    const Offer& offer = walk_.offer();
    if (signals_) {
      channel_.progress().reach(position(offer.tick) + 1);
      channel_.progress().publish();
      walk_.offered();
      return true;
    }
    const std::optional<Berth> berth = claim(watches);
    if (!berth) return false;
    const mpb::Move move{.from_private = offer.data,
                         .to_mpb = berth->data,
                         .bytes = offer.bytes,
                         .then = berth->ready,
                         .link = pushes_ ? offer.sends.front().route.link : mpb::Link::any};
    if (pushes_ && has_dma_) {
      rma::start(port_, move);
      if (!channel_.fits_cell(offer.bytes)) in_flight_.add(offer.data, offer.bytes);
    } else {
      rma::move(port_, move);
    }
    walk_.offered();
    return true;
  }

  /// The berth for the next offer, if it is free. The caller must then fill it.
  std::optional<Berth> claim(Impatience watches) {
    const Offer& offer = walk_.offer();
    const Route& route = offer.sends.front().route;
    const Position at = position(offer.tick, route.lanes);
    if (pushes_) {
      if (!channel_.free_at(route.peer, at, offer.bytes, watches)) return std::nullopt;
      return channel_.berth(problem_.group->core(route.peer), at, offer.bytes);
    }
    if (!channel_.free_here(at, offer.bytes, watches)) return std::nullopt;
    channel_.post(position(offer.tick), offer.sends);
    return channel_.berth(port_.core(), at, offer.bytes);
  }

  bool take(Impatience watches) {
    const Take& take = walk_.take();
    const Route& route = take.receive->route;
    if (signals_) {
      if (!channel_.progress().passed(route.peer, position(take.tick) + 1, watches)) return false;
      walk_.taken();
      return true;
    }

    mpb::Move move{.to_private = take.into,
                   .bytes = take.bytes,
                   .fold = buffers_.fold_of(*take.receive, task_->combiner, take.offset)};
    if (route.peer != Receive::local) {
      const int host = pushes_ ? port_.core() : problem_.group->core(route.peer);
      const Berth berth = channel_.berth(host, position(take.tick, route.lanes), take.bytes);
      const mpb::Watch watch = berth.filled();
      if (!watch.met_by(channel_.progress().look(watch, watches))) return false;
      move.from_mpb = berth.data;
      if (paced_ && take.tick > 0) channel_.progress().infer(route.peer, position(take.tick - 1));
    } else {
      move.from_private = buffers_.at(take.receive->source) + take.offset;
    }

    if (!is_void(move)) deliver(move);
    walk_.taken();
    report_progress();
    return true;
  }

  /// A core that copies each line itself relays it in the same move, and so reads it only once.
  void deliver(mpb::Move move) {
    in_flight_.release(move.to_private, move.bytes);
    if (!has_dma_ && walk_.offer_relays_take()) {
      rma::WatchList ignored({});
      if (const std::optional<Berth> berth = claim(&ignored)) {
        move.to_mpb = berth->data;
        move.then = berth->ready;
        if (walk_.take_is_transient()) move.to_private = nullptr;
        rma::move(port_, move);
        walk_.offered();
        return;
      }
    }
    channel_.fetch(port_, move);
  }

  P& port_;
  Channel<P>& channel_;
  InFlight<P> in_flight_;
  int rank_;
  bool pushes_;
  bool has_dma_;

  const Task* task_ = nullptr;
  Problem problem_;  ///< The segment under way.
  Buffers buffers_;
  std::size_t remaining_ = 0;
  bool signals_ = false;
  std::uint32_t lanes_ = 1;
  Position first_ = 0;
  /// No member offers more than one tick ahead of its takes. A chunk of tick t then shows that its
  /// sender has taken all before tick t - 1, so cores that exchange need not look at each other.
  bool paced_ = false;
  std::optional<std::uint64_t> refused_in_;  ///< The last tick in which an early offer failed.
  Walk walk_;
};

}  // namespace tilecast::collectives
