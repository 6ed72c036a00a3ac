// Decides how each of a core's collectives runs: from the replay cache, on the executor at once,
// from its team's queue, or on the offload engine.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "lib/runtime/choices.hpp"
#include "lib/runtime/progress_engine.hpp"
#include "lib/runtime/requests.hpp"
#include "lib/runtime/team_context.hpp"
#include "lib/runtime/teams.hpp"
#include "rma/access/one_sided.hpp"

namespace tilecast::lib {

template <mpb::Port P>
class Dispatcher final : public Collectives {
  using Context = TeamContext<P>;

 public:
  Dispatcher(P& port, Backend& backend, ProgressEngine<P>& progress, rma::OneSided<P>& one_sided,
             PortTeams<P>& teams)
      : port_(port), backend_(backend), progress_(progress), one_sided_(one_sided), teams_(teams) {
    base::Text error;
    choices_.set_defaults(backend.settings().algorithms, error);
    if (!error.empty()) rma::fail(port, error.view());
  }

  collectives::BufferBudget budget(TeamState& team) override {
    return Context::of(team).communicator().budget();
  }

  void perform(TeamState& state, const Invocation& call) override {
    if (call.empty()) return;
    Context& team = Context::of(state);
    note_buffers(port_, call.reads, call.writes);
    one_sided_.complete_all();  // A collective, such as a barrier, also completes this core's puts.
    if (team.communicator().may_be_one_sided(call.problem.bytes, choice_of(call)) &&
        perform_one_sided(team, call)) {
      return;
    }
    const auto key = collectives::ReplayKey::of(call.problem, call.input, call.output);
    const collectives::Recording* recording = recording_for(team, key, call.algorithm);
    if (recording == nullptr) return plan_and_perform(team, call, key);
    const typename Context::Busy busy(team);
    team.communicator().perform(*recording, call.input, call.output, call.combiner);
  }

  bool replay(TeamState& state, const mpb::Call& call, collectives::Signature signature,
              std::span<std::byte> data, const mpb::Combiner& combiner,
              std::string_view algorithm) override {
    Context& team = Context::of(state);
    const collectives::Recording* recording =
        recording_for(team, {signature, data.size()}, algorithm);
    if (recording == nullptr || teams_.has_postponed() || backend_.deferred_failure() != nullptr ||
        team.communicator().may_be_one_sided(data.size(), choices_.default_for(signature.op()))) {
      return false;
    }
    port_.enter(call);
    // Only the root's data changes in a reduction, and only the others' in a broadcast.
    const bool root = call.peer == port_.core();
    const bool unchanged =
        signature.op() == (root ? collectives::Op::broadcast : collectives::Op::reduce);
    note_buffers(port_, data, unchanged ? data.first(0) : data);
    one_sided_.complete_all();
    const typename Context::Busy busy(team);
    team.communicator().perform(*recording, data.data(), data.data(), combiner);
    port_.leave();
    return true;
  }

  Pending* begin(TeamState& state, const Invocation& call) override {
    auto& pending = make_pending<CollectiveRequest>(state);
    if (call.empty()) return &pending;
    Context& team = Context::of(state);
    one_sided_.complete_all();
    plan(team, call, false, pending.queued.task);
    if (team.communicator().may_be_one_sided(call.problem.bytes, choice_of(call))) {
      team.communicator().plan_one_sided(pending.queued.task, choice_of(call));
    }
    team.enqueue(pending.queued);
    progress_.launch(team);
    return &pending;
  }

 private:
  /// Null unless the team is free, and has made such a call before.
  const collectives::Recording* recording_for(Context& team, const collectives::ReplayKey& key,
                                              std::string_view algorithm) {
    if (!team.is_free() || !choices_.is_default(key.signature.op(), algorithm)) return nullptr;
    return team.communicator().recording_for(key);
  }

  const collectives::Choice& choice_of(const Invocation& call) {
    const collectives::Op op = call.problem.op;
    const collectives::Choice* choice =
        call.algorithm.empty() ? &choices_.default_for(op) : choices_.find(op, call.algorithm);
    if (choice == nullptr) rma::fail(port_, Choices::error_for(op, call.algorithm).view());
    return *choice;
  }

  static void describe(const Invocation& call, collectives::Task& task) {
    task.problem = call.problem;
    task.buffers = {.input = call.input, .output = call.output};
    task.combiner = call.combiner;
  }

  void plan(Context& team, const Invocation& call, bool blocking, collectives::Task& task) {
    describe(call, task);
    team.communicator().plan(task, choice_of(call), blocking);
  }

  /// False if the call must go through slots after all.
  [[gnu::noinline]] bool perform_one_sided(Context& team, const Invocation& call) {
    collectives::Task task;
    describe(call, task);
    team.communicator().plan_one_sided(task, choice_of(call));
    if (!task.one_sided) return false;
    const auto busy = progress_.occupy(team);
    return team.communicator().perform_one_sided(task);
  }

  [[gnu::noinline]] void plan_and_perform(Context& team, const Invocation& call,
                                          const collectives::ReplayKey& key) {
    QueuedTask queued;
    plan(team, call, true, queued.task);
    if (offloads(port_) && queued.task.plan.schedule.protocol == collectives::Protocol::slots) {
      if (only_contributes(team, call)) return offload_and_return(team, queued.task);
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

  /// True for a reduction of a few bytes whose result goes to another core.
  static bool only_contributes(const TeamState& team, const Invocation& call) {
    const collectives::Problem& problem = call.problem;
    return problem.op == collectives::Op::reduce && problem.root != team.rank &&
           problem.bytes <= mpb::max_line_bytes && call.combiner.context == nullptr;
  }

  /// The offload engine gets a copy of the input and the core returns, so that an interrupt of the
  /// core cannot delay the tree.
  void offload_and_return(Context& team, const collectives::Task& task) {
    QueuedTask& detached = progress_.await_detached();
    detached.task = task;
    detached.task.buffers.input = detached_input_.data();
    rma::move(port_, {.from_private = task.buffers.input,
                      .to_private = detached_input_.data(),
                      .bytes = task.problem.bytes,
                      .registers = mpb::Registers::target});
    team.enqueue(detached);
  }

  P& port_;
  Backend& backend_;
  ProgressEngine<P>& progress_;
  rma::OneSided<P>& one_sided_;
  PortTeams<P>& teams_;
  Choices choices_;
  std::array<std::byte, mpb::max_line_bytes> detached_input_{};
};

}  // namespace tilecast::lib
