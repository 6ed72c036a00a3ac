// Runs a planned collective segment by segment, or replays a recorded one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "collectives/executor/chunk_executor.hpp"
#include "collectives/executor/chunk_iterator.hpp"
#include "collectives/executor/multicast_executor.hpp"
#include "collectives/executor/replay_cache.hpp"

namespace tilecast::collectives {

/// True if the executor lets the schedule's puts skip the slots.
template <mpb::Port P>
bool uses_puts(P& port, const Schedule& schedule) {
  return mpb::has<&mpb::Capabilities::posted_writes>(port) &&
         schedule.parameters.zero_copy == ZeroCopy::on;
}

/// A barrier that keeps to the credit line works whatever the other lines are used for.
enum class Signals : std::uint8_t { may_be_posted, on_credit_line };

template <mpb::Port P>
class TaskExecutor {
 public:
  TaskExecutor(rma::Channel<P>& channel, rma::AddressLine<P>& address_line, int rank,
               ChunkIterator::Steps& steps, Step* shared_step, KnownOutputs& outputs)
      : channel_(channel),
        rank_(rank),
        in_flight_(channel.port()),
        targets_(channel, address_line, outputs),
        counters_(channel),
        iterator_(steps, shared_step) {}

  /// Once the channel's flags have been cleared on all members.
  void restart() { counters_.restart(); }

  /// `task` must last until `advance` returns true.
  void begin(const Task& task, Signals signals = Signals::may_be_posted) {
    task_ = &task;
    signals_ = signals;
    problem_ = task.problem;
    buffers_ = task.buffers;
    remaining_ = task.problem.bytes;
    begin_segment();
  }

  /// True once the task is complete, which it always is if `mode` blocks.
  bool advance(const rma::WaitMode& mode) {
    while (advance_segment(mode)) {
      if (remaining_ == 0) return true;
      buffers_.input += problem_.bytes;
      if (buffers_.output != nullptr) buffers_.output += problem_.bytes;
      begin_segment();
    }
    return false;
  }

  // The rest may be called only while no task is under way.

  /// Flattened, so that the chunk executor stays in registers.
  [[gnu::flatten, gnu::noinline]] void replay(const Recording& recording, const Buffers& buffers,
                                              const mpb::Combiner& combiner,
                                              const rma::WaitMode& mode) {
    [[maybe_unused]] mpb::CallBuffers used;
    [[maybe_unused]] bool ahead = false;
    if constexpr (mpb::RunsAhead<P>) {
      // With one receive the core would wait once anyway.
      if (recording.recvs.size() > 1 && mode.only_waits()) {
        used = recording.call_buffers(buffers, combiner);
        ahead = channel_.port().begin_run_ahead(used);
      }
    }
    Replay chunks(recording);
    ChunkExecutor(channel_, in_flight_, chunks, buffers, combiner).advance(mode);
    if constexpr (mpb::RunsAhead<P>) {
      if (ahead) channel_.port().end_run_ahead(used);
    }
  }

  /// An iterator over a task that has one segment. It moves no data.
  [[nodiscard]] ChunkIterator& iterate(const Task& task, Signals signals) {
    iterator_.begin(task.plan.schedule, task.problem, task.buffers, rank_, signal_cells(signals));
    return iterator_;
  }

  /// Working space for whoever reads a schedule.
  [[nodiscard]] Step& spare_step() { return iterator_.spare_step(); }

 private:
  [[nodiscard]] std::uint32_t signal_cells(Signals signals) const {
    return signals == Signals::on_credit_line ? 0 : channel_.layout().cells;
  }

  bool advance_segment(const rma::WaitMode& mode) {
    if constexpr (P::capabilities.multicast) {
      if (iterator_.plan().multicasts) return multicast_executor_->advance(mode);
    }
    return chunk_executor_->advance(mode);
  }

  void begin_segment() {
    const Plan& plan = task_->plan;
    problem_.bytes =
        plan.segment_bytes == 0 ? remaining_ : std::min(remaining_, plan.segment_bytes);
    remaining_ -= problem_.bytes;
    const bool puts = uses_puts(channel_.port(), plan.schedule);
    if constexpr (P::capabilities.zero_copy) {
      if (puts) targets_.begin(plan.schedule, problem_, buffers_, rank_, spare_step());
    }
    iterator_.begin(plan.schedule, problem_, buffers_, rank_, signal_cells(signals_));
    if constexpr (P::capabilities.multicast) {
      if (iterator_.plan().multicasts) {
        multicast_executor_.emplace(channel_, counters_, iterator_, buffers_);
        return;
      }
    }
    chunk_executor_.emplace(channel_, in_flight_, iterator_, buffers_, task_->combiner,
                            puts ? &targets_ : nullptr);
  }

  rma::Channel<P>& channel_;
  int rank_;
  InFlight<P> in_flight_;
  PutTargets<P> targets_;
  rma::Counters<P> counters_;

  const Task* task_ = nullptr;
  Signals signals_ = Signals::may_be_posted;
  Problem problem_;  ///< The segment under way.
  Buffers buffers_;
  std::size_t remaining_ = 0;
  std::optional<ChunkExecutor<P, ChunkIterator>> chunk_executor_;
  std::optional<MulticastExecutor<P>> multicast_executor_;
  ChunkIterator iterator_;
};

}  // namespace tilecast::collectives
