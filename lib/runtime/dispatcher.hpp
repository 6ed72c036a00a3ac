// Decides how each of a core's collectives runs: by a shortcut, on the engine there and then, from
// its team's queue, or on the offload engine.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "lib/runtime/choices.hpp"
#include "lib/runtime/progress_engine.hpp"
#include "lib/runtime/team_context.hpp"

namespace tilecast::lib {

template <mpb::Port P>
class Dispatcher {
 public:
  /// `algorithms` is as in `Settings`.
  Dispatcher(P& port, ProgressEngine<P>& progress, std::string_view algorithms)
      : port_(port), progress_(progress) {
    base::Text error;
    choices_.set_defaults(algorithms, error);
    if (!error.empty()) rma::fail(port, error.view());
  }

  /// Null unless the team is free, and has made such a call before.
  const collectives::Recording* recording_for(TeamContext<P>& team,
                                             const collectives::ReplayKey& key,
                                             std::string_view algorithm) {
    if (!team.available() || !choices_.is_default(key.signature.op(), algorithm)) return nullptr;
    return team.communicator().recording_for(key);
  }

  void perform(TeamContext<P>& team, const Invocation& call) {
    const auto key = collectives::ReplayKey::of(call.problem, call.input, call.output);
    const collectives::Recording* recording = recording_for(team, key, call.algorithm);
    if (recording == nullptr) return plan_and_perform(team, call, key);
    const typename TeamContext<P>::Busy busy(team);
    team.communicator().perform(*recording, call.input, call.output, call.combiner);
  }

  /// `queued` stays in place until it is complete.
  void begin(TeamContext<P>& team, const Invocation& call, QueuedTask& queued) {
    plan(team, call, false, queued.task);
    team.enqueue(queued);
    progress_.launch(team);
  }

  /// Returns when the offload engine has finished what a blocking call left to it.
  void await_hand_off() {
    if (const auto* team = static_cast<const TeamContext<P>*>(handed_off_.team)) {
      progress_.wait_until([&] { return team->complete(handed_off_); });
      handed_off_.team = nullptr;
    }
  }

 private:
  void plan(TeamContext<P>& team, const Invocation& call, bool blocking, collectives::Task& task) {
    const collectives::Op op = call.problem.op;
    const collectives::Choice* choice =
        call.algorithm.empty() ? &choices_.default_for(op) : choices_.find(op, call.algorithm);
    if (choice == nullptr) rma::fail(port_, Choices::error_for(op, call.algorithm).view());
    task.problem = call.problem;
    task.buffers = {.input = call.input, .output = call.output};
    task.combiner = call.combiner;
    team.communicator().plan(task, *choice, blocking);
  }

  [[gnu::noinline]] void plan_and_perform(TeamContext<P>& team, const Invocation& call,
                                          const collectives::ReplayKey& key) {
    QueuedTask queued;
    plan(team, call, true, queued.task);
    if (offloading(port_) && queued.task.plan.schedule.protocol == collectives::Protocol::slots) {
      if (needs_no_answer(team, call)) return hand_off(team, queued.task);
      team.enqueue(queued);
      progress_.wait_until([&] { return team.complete(queued); });
      return;
    }
    const auto busy = progress_.occupy(team);
    if (choices_.is_default(call.problem.op, call.algorithm)) {
      team.communicator().perform_and_record(queued.task, key);
    } else {
      team.communicator().perform(queued.task);
    }
  }

  /// True for a few bytes that this core only contributes.
  static bool needs_no_answer(const TeamState& team, const Invocation& call) {
    const collectives::Problem& problem = call.problem;
    return problem.op == collectives::Op::reduce && problem.root != team.rank &&
           problem.bytes <= mpb::max_line_bytes && call.combiner.context == nullptr;
  }

  /// The offload engine gets a copy and the core goes on, so that nothing which interrupts the
  /// core can hold up the tree.
  void hand_off(TeamContext<P>& team, const collectives::Task& task) {
    await_hand_off();
    handed_off_.task = task;
    handed_off_.task.buffers.input = handed_input_.data();
    rma::move(port_, {.from_private = task.buffers.input,
                      .to_private = handed_input_.data(),
                      .bytes = task.problem.bytes,
                      .registers = mpb::Registers::target});
    team.enqueue(handed_off_);
  }

  P& port_;
  ProgressEngine<P>& progress_;
  Choices choices_;
  QueuedTask handed_off_;
  std::array<std::byte, mpb::max_line_bytes> handed_input_{};
};

}  // namespace tilecast::lib
