// One core's part in one team's collectives: it plans them, runs each in its protocol, and keeps
// the team's lines arranged for that protocol.
//
// Lines change their meaning only between two barriers. The first shows that nobody uses the old
// arrangement, and the second that everybody has initialised the new one. A barrier needs only the
// progress line, which never moves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "collectives/baselines/oc_bcast.hpp"
#include "collectives/baselines/rendezvous.hpp"
#include "collectives/executor/budget.hpp"
#include "collectives/executor/task_executor.hpp"
#include "collectives/planner/planner.hpp"

namespace tilecast::collectives {

template <mpb::Port P>
class Communicator {
 public:
  /// On every member, `region` has been through `prepare`, or holds zeros and `first` is zero.
  Communicator(P& port, const Group& group, int rank, rma::Extent region,
               std::span<std::byte> scratch, rma::Sequence first)
      : port_(port),
        group_(group),
        rank_(rank),
        scratch_(scratch),
        channel_(port, group, rma::lay_out(region, port.chip().line_bytes), first),
        engine_(channel_, rank),
        notified_(port, channel_),
        budget_(budget_of(channel_.layout(), port.chip(), scratch.size())),
        clean_cells_(budget_.cells) {}

  static void prepare(P& port, rma::Extent region, rma::Sequence first) {
    const rma::ChannelLayout layout = rma::lay_out(region, port.chip().line_bytes);
    port.write_flag({{port.core(), layout.progress}, first});
    set_flags(port, layout, 0, layout.cells, 0);
  }

  [[nodiscard]] const BufferBudget& budget() const { return budget_; }

  /// In place of its own. All who share it must have the same group.
  void plan_with(Planner& planner) { shared_planner_ = &planner; }

  /// Fills in the task's plan and scratch space, or ends the job.
  void plan(Task& task, const Choice& choice, bool blocking) {
    const Query request{task.problem, budget_, choice, blocking};
    const Decision* decision =
        (shared_planner_ != nullptr ? *shared_planner_ : planner_).decide(request);
    if (decision == nullptr) rma::fail(port_, refusal(request).view());
    task.plan = decision->plan;
    task.buffers.scratch = scratch_.data();
  }

  /// Begins a task that others may come to much later. It must last until it is complete.
  void begin(const Task& task) {
    may_wait_for_readers_ = false;
    begin_on_slots(task);
  }

  /// True once the task that was begun is complete.
  bool advance(rma::Impatience watches) {
    while (engine_.advance(watches)) {
      if (phase_ == Phase::running) return true;
      if (phase_ == Phase::leaving) {
        initialise(channel_.layout(), {});
        phase_ = Phase::arriving;
        engine_.begin(fence_);
      } else {
        phase_ = Phase::running;
        engine_.begin(*task_);
      }
    }
    return false;
  }

  void perform(const Task& task) {
    if (task.plan.schedule.protocol != Protocol::slots) return perform_published(task);
    begin_on_slots(task);
    advance(nullptr);
  }

  /// Null unless such a call has come to `perform_again`, and is short.
  [[nodiscard]] const Recording* shortcut_for(const ReplayKey& pattern) const {
    return shortcuts_.find(pattern);
  }

  void perform(const Recording& shortcut, const std::byte* input, std::byte* output,
               const mpb::Combiner& combiner) {
    engine_.replay(shortcut, {input, output, scratch_.data()}, combiner);
  }

  /// As `perform`, for a task whose plan every call of its pattern would get.
  void perform_again(const Task& task, const ReplayKey& pattern) {
    const bool plain = task.plan.schedule.protocol == Protocol::slots && arranged_for(task) &&
                       task.plan.segment_bytes == 0 && task.problem.offsets.empty();
    if (plain && shortcuts_.worth_keeping(pattern)) {
      if (const Recording* shortcut = shortcuts_.keep(pattern, engine_.rehearse(task))) {
        return engine_.replay(*shortcut, task.buffers, task.combiner);
      }
    }
    perform(task);
  }

  /// Collective: goes on in `region`. Every member calls `between` while none uses its lines.
  template <class Between>
  void move_to(rma::Extent region, Between between) {
    fence();
    between();
    initialise(rma::lay_out(region, port_.chip().line_bytes), {});
    fence();
  }

  /// Collective: leaps ahead to about `position`, in strides that comparisons can follow.
  void skip_to(rma::Sequence position) {
    constexpr rma::Sequence stride = rma::Sequence{1} << 62U;
    fence();
    while (position - channel_.next() > stride) {
      channel_.leap(channel_.next() + stride / 2);
      fence();
    }
    channel_.leap(position);
    fence();
  }

  /// Lines that nobody else writes or will read until the next collective; maybe none.
  rma::Extent idle_lines(bool patient) {
    if (budget_.pushes) return {};
    if (arrangement_.protocol != Protocol::slots)
      return channel_.layout().after(arrangement_.flags);
    rma::WatchList ignored({});
    if (!channel_.slots_idle(patient && may_wait_for_readers_ ? nullptr : &ignored)) return {};
    may_wait_for_readers_ = true;
    return channel_.layout().slots;
  }

 private:
  struct Arrangement {
    Protocol protocol = Protocol::slots;
    std::uint32_t flags = 0;  ///< The lines that a published protocol keeps for them.

    friend bool operator==(Arrangement, Arrangement) = default;
  };

  enum class Phase : std::uint8_t { leaving, arriving, running };

  static void set_flags(P& port, const rma::ChannelLayout& layout, std::uint32_t first,
                        std::uint32_t end, mpb::FlagValue value) {
    for (std::uint32_t index = first; index < end; ++index) {
      port.write_flag({{port.core(), layout.line(index)}, value});
    }
  }

  /// True if the engine can run it as the lines are now.
  [[nodiscard]] bool arranged_for(const Task& task) const {
    return arrangement_.protocol == Protocol::slots || task.problem.op == Op::barrier;
  }

  void begin_on_slots(const Task& task) {
    task_ = &task;
    if (arranged_for(task)) {
      phase_ = Phase::running;
      engine_.begin(task);
    } else {
      phase_ = Phase::leaving;
      engine_.begin(fence_);
    }
  }

  [[gnu::noinline]] void perform_published(const Task& task) {
    const Schedule& schedule = task.plan.schedule;
    const Arrangement wanted{schedule.protocol,
                             schedule.flag_lines()};
    if (wanted != arrangement_) {
      fence();
      initialise(channel_.layout(), wanted);
      fence();
    }
    Step& step = engine_.spare_step();
    if (schedule.protocol == Protocol::oc_bcast) {
      notified_.run(task, TreeNode(task, rank_, step));
    } else {
      run_over_rendezvous(port_, task, rank_, channel_.layout().whole, step);
    }
  }

  void fence() {
    fence_.problem.group = &group_;
    plan(fence_, {}, true);
    engine_.begin(fence_);
    engine_.advance(nullptr);
  }

  void initialise(rma::ChannelLayout layout, Arrangement arrangement) {
    if (arrangement.protocol == Protocol::slots) {
      set_flags(port_, layout, clean_cells_, layout.cells, 0);
      clean_cells_ = layout.cells;
    } else {
      set_flags(port_, layout, 0, arrangement.flags,
                arrangement.protocol == Protocol::oc_bcast ? channel_.next() : 0);
      clean_cells_ = 0;
      notified_.restart();
    }
    arrangement_ = arrangement;
    shortcuts_.clear();
    channel_.change(layout);
    budget_ = budget_of(layout, port_.chip(), scratch_.size());
  }

  P& port_;
  const Group& group_;
  int rank_;
  std::span<std::byte> scratch_;
  rma::Channel<P> channel_;
  TaskExecutor<P> engine_;
  OcBroadcast<P> notified_;

  BufferBudget budget_;
  Arrangement arrangement_;
  std::uint32_t clean_cells_;  ///< These hold a tag or zero.
  /// False while a slot may hold a non-blocking call's data, whose readers may be waiting for
  /// something else from this core first.
  bool may_wait_for_readers_ = true;

  const Task* task_ = nullptr;
  Phase phase_ = Phase::running;
  Task fence_;  ///< Planned before any change of arrangement.
  ReplayCache shortcuts_;
  Planner* shared_planner_ = nullptr;
  Planner planner_;
};

}  // namespace tilecast::collectives
