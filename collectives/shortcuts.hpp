// Remembers what this core does in the short collectives that a program repeats, so that the next
// one skips the planner and the schedule. Natively those cost more than the transfers themselves.
//
// A shortcut makes the very accesses that the engine would, so each core decides for itself.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "collectives/channel.hpp"
#include "collectives/task.hpp"

namespace tilecast::collectives {

/// One core's part in a call, where that is one step with one chunk: offer at most one block, and
/// then take a few; or signal, and then await any number.
class Shortcut {
 public:
  /// `step` is working space. If the task is longer than that, the shortcut is not `usable`.
  void record(const Task& task, int rank, Step& step);

  [[nodiscard]] bool is_for(Signature signature, std::size_t bytes) const {
    return signature == signature_ && bytes == bytes_;
  }
  [[nodiscard]] bool usable() const { return positions_ > 0; }

  /// Only where readers pull.
  template <mpb::Port P>
  void run(P& port, Channel<P>& channel, const Group& group, const Buffers& buffers,
           const mpb::Combiner& combiner) const {
    Progress<P>& progress = channel.progress();
    const Position first = channel.reserve(positions_, longest_);
    const Position tick = first + start_;
    if (longest_ == 0) {
      if (send_count_ > 0) progress.reach(tick + 1);
      progress.publish();
      for (const int peer : std::span(awaited_).first(receive_count_)) {
        progress.passed(peer, tick + 1, nullptr);
      }
    } else {
      if (send_count_ > 0) offer(port, channel, tick, buffers);
      for (const Receive& in : receives()) take(port, channel, group, tick, in, buffers, combiner);
      if (receive_count_ > 0) progress.reach(first + positions_);
      progress.publish();
    }
    if (hears_from_all_) progress.all_passed(first);
  }

 private:
  static constexpr std::size_t most_transfers = 4;

  /// False if the step is too wide.
  bool keep(const Step& step);

  [[nodiscard]] std::span<const Receive> receives() const {
    return {receives_.data(), receive_count_};
  }

  template <mpb::Port P>
  void offer(P& port, Channel<P>& channel, Position tick, const Buffers& buffers) const {
    const Send& out = sends_.front();
    const Position at = tick + static_cast<std::uint32_t>(out.route.lanes.out);
    channel.free_here(at, out.block.bytes, nullptr);
    const Berth berth = channel.berth(port.core(), at, out.block.bytes);
    rma::move(port, {.from_private = buffers.at(out.block),
                     .to_mpb = berth.data,
                     .bytes = out.block.bytes,
                     .then = berth.ready});
    channel.post(tick, {sends_.data(), send_count_});

    // While the data travels, take the slots of the next two such calls out of the readers' caches.
    // A core that has something to take itself would only be held up.
    if constexpr (mpb::Prefetches<P>) {
      constexpr std::size_t longest = 2048;
      if (receive_count_ > 0 || channel.fits_cell(out.block.bytes) || out.block.bytes > longest)
        return;
      for (const Position next : {at + positions_, at + 2 * Position{positions_}}) {
        port.expect_write(channel.berth(port.core(), next, out.block.bytes).data, out.block.bytes);
      }
    }
  }

  template <mpb::Port P>
  static void take(P& port, Channel<P>& channel, const Group& group, Position tick,
                   const Receive& in, const Buffers& buffers, const mpb::Combiner& combiner) {
    mpb::Move move{.to_private = buffers.at(in.into),
                   .bytes = in.into.bytes,
                   .fold = buffers.fold_of(in, combiner, 0)};
    if (in.route.peer == Receive::local) {
      move.from_private = buffers.at(in.source);
      if (!is_void(move)) rma::move(port, move);
      return;
    }
    const Position at = tick + static_cast<std::uint32_t>(in.route.lanes.out);
    const Berth berth = channel.berth(group.core(in.route.peer), at, move.bytes);
    rma::wait(port, berth.filled());
    move.from_mpb = berth.data;
    channel.fetch(port, move);
  }

  Signature signature_;
  std::size_t bytes_ = 0;
  bool hears_from_all_ = false;
  std::uint32_t positions_ = 0;
  std::uint32_t start_ = 0;  ///< Of the step, among those.
  std::size_t longest_ = 0;
  std::size_t send_count_ = 0;
  std::size_t receive_count_ = 0;
  std::array<Send, most_transfers> sends_;
  std::array<Receive, most_transfers> receives_;
  std::array<int, max_fan> awaited_{};  ///< Instead of those two, in a schedule of signals.
};

/// The place for a problem's shortcut, which may hold another's.
class Shortcuts {
 public:
  [[nodiscard]] Shortcut& place_for(Signature signature) {
    return places_[signature.hash() % places_.size()];
  }

  void clear() { places_.fill({}); }

 private:
  std::array<Shortcut, 8> places_;
};

}  // namespace tilecast::collectives
