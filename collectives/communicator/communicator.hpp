// One core's part in one team's collectives: it plans each, and runs it on the channel or on a
// baseline's own protocol.
//
// The protocols use the team's lines differently, and that use changes only between two barriers.
// The first shows that nobody relies on the old use, and the second that everybody has initialised
// the lines for the new one. These barriers use only the credit line, which never moves.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>

#include "collectives/baselines/oc_bcast.hpp"
#include "collectives/baselines/rendezvous.hpp"
#include "collectives/executor/budget.hpp"
#include "collectives/executor/one_sided_executor.hpp"
#include "collectives/executor/task_executor.hpp"
#include "collectives/planner/one_sided.hpp"
#include "collectives/planner/planner.hpp"

namespace tilecast::collectives {

template <mpb::Port P>
class Communicator {
 public:
  /// On every member, `region` has been through `prepare`, or holds zeros and `first` is zero.
  /// `shared_step` is as for `ChunkIterator`.
  Communicator(P& port, rma::Background& background, const Group& group, int rank,
               rma::Extent region, std::span<std::byte> scratch, rma::Sequence first,
               Step* shared_step, const Registry& registry = builtin_registry)
      : port_(port),
        blocking_(rma::WaitMode::block(background)),
        group_(group),
        rank_(rank),
        scratch_(scratch),
        channel_(port, group, rma::lay_out(region, port.chip()), first, reads_),
        address_line_(channel_),
        executor_(channel_, address_line_, rank, steps_, shared_step, outputs_),
        one_sided_(channel_, address_line_, rank),
        oc_(port, channel_, blocking_),
        budget_(budget_of(channel_.layout(), port.chip(), scratch.size())),
        clean_lines_(channel_.layout().cells),
        registry_(registry) {}

  static void prepare(P& port, rma::Extent region, rma::Sequence first) {
    const rma::ChannelLayout layout = rma::lay_out(region, port.chip());
    port.write_flag({{port.core(), layout.credit}, first});
    set_flags(port, layout, 0, layout.flag_lines(), 0);
  }

  [[nodiscard]] const BufferBudget& budget() const { return budget_; }

  /// Uses a planner that other cores share. All of them must have the same group.
  void plan_with(Planner& planner) { planner_ = &planner; }

  /// All but the credit line.
  [[nodiscard]] rma::Extent lines() const { return channel_.layout().whole; }

  /// Fills in the task's plan and scratch space. False if no plan fits.
  bool try_plan(Task& task, const Choice& choice, bool blocking) {
    const Decision* decision =
        planner().decide({task.problem, budget_, choice, blocking, registry_});
    if (decision == nullptr) return false;
    task.plan = decision->plan;
    task.buffers.scratch = scratch_.data();
    return true;
  }

  /// Ends the job with the reason why no plan fits.
  [[noreturn]] void refuse(const Task& task, const Choice& choice, bool blocking) {
    rma::fail(port_, refusal({task.problem, budget_, choice, blocking, registry_}).view());
  }

  void plan(Task& task, const Choice& choice, bool blocking) {
    if (!try_plan(task, choice, blocking)) refuse(task, choice, blocking);
  }

  /// False for a call that `plan_one_sided` is sure to leave alone.
  [[nodiscard]] bool may_be_one_sided(std::size_t bytes, const Choice& choice) const {
    if constexpr (runs_one_sided) {
      return bytes >= shortest_one_sided_ || choice.parameters.zero_copy == ZeroCopy::on;
    }
    return false;
  }

  /// Fills in the task's one-sided schedule, if it should have one.
  void plan_one_sided(Task& task, const Choice& choice) {
    task.one_sided = one_sided_schedule({task.problem, budget_, choice, true, registry_});
    task.buffers.scratch = scratch_.data();
  }

  /// Collective, for a task that needs no other plan yet. False if it must run that after all.
  bool perform_one_sided(const Task& task) {
    if constexpr (runs_one_sided) {
      if (!begin_one_sided(task)) return false;
      return one_sided_.advance(blocking_, executor_.spare_step()) == Outcome::complete;
    }
    return false;
  }

  /// Begins a non-blocking task, which must outlive its completion.
  void begin(const Task& task) {
    if constexpr (runs_one_sided) {
      if (begin_one_sided(task)) {
        task_ = &task;
        phase_ = Phase::one_sided;
        return;
      }
    }
    begin_on_slots(task);
  }

  /// True once the task that was begun is complete.
  bool advance(const rma::WaitMode& mode) {
    if constexpr (runs_one_sided) {
      if (phase_ == Phase::one_sided) {
        const Outcome outcome = one_sided_.advance(mode, executor_.spare_step());
        if (outcome != Outcome::refused) return outcome == Outcome::complete;
        begin_on_slots(*task_);
      }
    }
    while (executor_.advance(mode)) {
      if (phase_ == Phase::running) return true;
      if (phase_ == Phase::leaving) {
        initialise(task_ != nullptr ? channel_.layout() : layout_on(destination_), {});
        phase_ = Phase::arriving;
        executor_.begin(fence_, Signals::on_credit_line);
      } else if (task_ == nullptr) {
        return true;
      } else {
        phase_ = Phase::running;
        executor_.begin(*task_);
      }
    }
    return false;
  }

  void perform(const Task& task) {
    if (task.plan.schedule.protocol != Protocol::slots) return perform_baseline(task);
    begin_on_slots(task);
    advance(blocking_);
  }

  /// Null unless such a call has been through `perform_and_record`, and is short.
  [[nodiscard]] const Recording* recording_for(const ReplayKey& key) const {
    return replay_cache_.find(key);
  }

  void perform(const Recording& recording, const std::byte* input, std::byte* output,
               const mpb::Combiner& combiner) {
    executor_.replay(recording, {input, output, scratch_.data()}, combiner, blocking_);
  }

  /// As `perform`, for a task whose plan every call with this key would get.
  void perform_and_record(const Task& task, const ReplayKey& key) {
    const bool plain = task.plan.schedule.protocol == Protocol::slots && lines_suit(task) &&
                       task.plan.segment_bytes == 0 && task.problem.offsets.empty() &&
                       !uses_puts(port_, task.plan.schedule);
    if (plain && replay_cache_.worth_recording(key)) {
      if (const Recording* recording =
              replay_cache_.record(key, executor_.iterate(task, signals()))) {
        return executor_.replay(*recording, task.buffers, task.combiner, blocking_);
      }
    }
    perform(task);
  }

  /// Collective: moves the channel's `lines()`. Each member calls `between` while no line is in
  /// use.
  template <class Between>
  void move_to(rma::Extent lines, Between between) {
    fence();
    between();
    initialise(layout_on(lines), {});
    fence();
  }

  /// As `move_to`, but `advance` completes it.
  void begin_move(rma::Extent lines) {
    destination_ = lines;
    task_ = nullptr;
    phase_ = Phase::leaving;
    begin_fence();
  }

  /// Collective: skips ahead to `sequence`, in strides small enough for wrapping comparisons.
  void advance_to(rma::Sequence sequence) {
    constexpr rma::Sequence stride = rma::Sequence{1} << 62U;
    fence();
    while (sequence - channel_.next() > stride) {
      channel_.advance_to(channel_.next() + stride / 2);
      fence();
    }
    channel_.advance_to(sequence);
    fence();
  }

  /// Lines that no other core touches until the next collective; perhaps none.
  rma::Extent idle_lines() {
    if (budget_.pushes) return {};
    if (use_.protocol != Protocol::slots) return channel_.layout().after(use_.flags);
    return channel_.slots_idle() ? channel_.layout().slots : rma::Extent{};
  }

 private:
  struct LineUse {
    Protocol protocol = Protocol::slots;
    std::uint32_t flags = 0;  ///< The lines that a published protocol keeps for them.

    friend bool operator==(LineUse, LineUse) = default;
  };

  enum class Phase : std::uint8_t { one_sided, leaving, arriving, running };

  using Outcome = typename OneSidedExecutor<P>::Outcome;
  static constexpr bool runs_one_sided = P::capabilities.zero_copy && P::capabilities.coherent;

  static void set_flags(P& port, const rma::ChannelLayout& layout, std::uint32_t first,
                        std::uint32_t end, mpb::FlagValue value) {
    for (std::uint32_t index = first; index < end; ++index) {
      port.write_flag({{port.core(), layout.line(index)}, value});
    }
  }

  Planner& planner() {
    if (planner_ == nullptr) planner_ = new (own_planner_.data()) Planner;
    return *planner_;
  }

  /// True if the executor can run the task on the lines as they are.
  [[nodiscard]] bool lines_suit(const Task& task) const {
    return use_.protocol == Protocol::slots ||
           (task.problem.op == Op::barrier && !task.plan.schedule.shape(task.problem).multicasts);
  }

  [[nodiscard]] Signals signals() const {
    return use_.protocol == Protocol::slots ? Signals::may_be_posted : Signals::on_credit_line;
  }

  /// A baseline's protocol has overwritten the address line.
  bool begin_one_sided(const Task& task) {
    if (!task.one_sided || use_.protocol != Protocol::slots) return false;
    one_sided_.begin(task);
    return true;
  }

  void begin_on_slots(const Task& task) {
    task_ = &task;
    if (lines_suit(task)) {
      phase_ = Phase::running;
      executor_.begin(task, signals());
    } else {
      phase_ = Phase::leaving;
      executor_.begin(fence_, Signals::on_credit_line);
    }
  }

  [[gnu::noinline]] void perform_baseline(const Task& task) {
    const Schedule& schedule = task.plan.schedule;
    const LineUse wanted{schedule.protocol, schedule.flag_lines()};
    if (wanted != use_) {
      fence();
      initialise(channel_.layout(), wanted);
      fence();
    }
    Step& step = executor_.spare_step();
    if (schedule.protocol == Protocol::oc_bcast) {
      oc_.run(task, TreeNode(task, rank_, step));
    } else {
      run_over_rendezvous(port_, blocking_, task, rank_, channel_.layout().whole, step);
    }
  }

  void begin_fence() {
    fence_.problem.group = &group_;
    BufferBudget credit_line = budget_;
    credit_line.posts_signals = credit_line.multicasts = false;
    // Dissemination fits any budget.
    fence_.plan = planner().decide({fence_.problem, credit_line, {}, true, registry_})->plan;
    executor_.begin(fence_, Signals::on_credit_line);
  }

  void fence() {
    begin_fence();
    executor_.advance(blocking_);
  }

  /// The credit line stays where it is, however far from `lines`.
  [[nodiscard]] rma::ChannelLayout layout_on(rma::Extent lines) const {
    const std::uint32_t line = channel_.layout().line_bytes;
    rma::ChannelLayout layout =
        rma::lay_out({lines.offset - line, lines.bytes + line}, port_.chip());
    layout.credit = channel_.layout().credit;
    return layout;
  }

  void initialise(rma::ChannelLayout layout, LineUse use) {
    if (layout.whole.offset != lines().offset) clean_lines_ = 0;
    if (use.protocol == Protocol::slots) {
      set_flags(port_, layout, std::min(clean_lines_, layout.cells), layout.flag_lines(), 0);
      address_line_.restart();
      executor_.restart();
      clean_lines_ = layout.cells;
    } else {
      set_flags(port_, layout, 0, use.flags,
                use.protocol == Protocol::oc_bcast ? channel_.next() : 0);
      clean_lines_ = 0;
      oc_.restart();
    }
    use_ = use;
    replay_cache_.clear();
    channel_.change(layout);
    budget_ = budget_of(layout, port_.chip(), scratch_.size());
  }

  P& port_;
  rma::WaitMode blocking_;
  const Group& group_;
  int rank_;
  std::span<std::byte> scratch_;
  rma::Channel<P> channel_;
  rma::AddressLine<P> address_line_;
  TaskExecutor<P> executor_;
  OneSidedExecutor<P> one_sided_;
  OcBroadcast<P> oc_;

  BufferBudget budget_;
  std::size_t shortest_one_sided_ = runs_one_sided ? shortest_one_sided_transfer(port_.chip()) : 0;
  LineUse use_;
  std::uint32_t clean_lines_;  ///< These hold a flag value or zero.

  const Task* task_ = nullptr;  ///< Null in a move to `destination_`.
  rma::Extent destination_;
  Phase phase_ = Phase::running;
  Task fence_;  ///< A barrier, planned before the lines change their use.
  Planner* planner_ = nullptr;
  const Registry& registry_;

  // Long tables come last. Many cores use only the start of the first, and so touch few pages.
  ReplayCache replay_cache_;
  rma::PendingReads reads_;
  KnownOutputs outputs_;
  base::Uninitialised<Planner, 1> own_planner_;
  ChunkIterator::Steps steps_;
};

}  // namespace tilecast::collectives
