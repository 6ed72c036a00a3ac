// Decides how each of a core's collectives runs: from the replay cache, on the executor at once,
// or from its team's queue, which may pass it to the offload engine or send it as messages.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "lib/runtime/block_headers.hpp"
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
      : port_(port),
        backend_(backend),
        progress_(progress),
        one_sided_(one_sided),
        teams_(teams),
        choices_(registry_of(backend.settings())) {
    base::Text error;
    choices_.set_defaults(backend.settings().algorithms, error);
    if (!error.empty()) rma::fail(port, error.view());
  }

  collectives::BufferBudget budget(TeamState& team) override {
    return Context::of(team).lines().budget();
  }

  void perform(TeamState& state, const Invocation& call) override {
    if (call.empty()) return;
    Context& team = Context::of(state);
    note_buffers(port_, call.reads, call.writes);
    one_sided_.complete_all();  // A collective, such as a barrier, also completes this core's puts.
    const collectives::Problem& problem = call.problem;
    if (team.uses_engine() && !names_baseline(call)) return offload(team, call);
    if (!team.is_ready(problem.op, problem.bytes) && !await_ready(team, call)) {
      return perform_queued(team, call);
    }
    if (team.may_be_one_sided(problem, choice_of(call)) && perform_one_sided(team, call)) return;
    const auto key = collectives::ReplayKey::of(problem, call.input, call.output);
    const collectives::Recording* recording = recording_for(team, key, call.algorithm);
    if (recording == nullptr) return plan_and_perform(team, call, key);
    const typename Context::Busy busy(team);
    team.lines().count(problem.op, problem.bytes);
    team.communicator().perform(*recording, call.input, call.output, call.combiner);
  }

  bool replay(TeamState& state, const mpb::Call& call, collectives::Signature signature,
              std::span<std::byte> data, const mpb::Combiner& combiner,
              std::string_view algorithm) override {
    Context& team = Context::of(state);
    if (!team.is_ready(signature.op(), data.size())) return false;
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
    team.lines().count(signature.op(), data.size());
    team.communicator().perform(*recording, data.data(), data.data(), combiner);
    port_.leave();
    return true;
  }

  Pending* begin(TeamState& state, const Invocation& call) override {
    auto& pending = make_pending<CollectiveRequest>(state);
    if (call.empty()) return &pending;
    Context& team = Context::of(state);
    one_sided_.complete_all();
    queue_entry(call, pending.queued);
    team.enqueue(pending.queued);
    progress_.launch(team);
    return &pending;
  }

  Pending* begin(TeamState& state, const Invocation& call, BlockHeaders& headers) override {
    auto& pending = make_pending<RequestWithHeaders>(state);
    Context& team = Context::of(state);
    one_sided_.complete_all();
    pending.headers = &headers;
    queue_entry(headers.exchange(), pending.exchange);
    queue_entry(headers.comparison(call.problem), pending.comparison);
    pending.comparison.complete_problem = decide_comparison;
    pending.comparison.context = &pending;
    queue_entry(call, pending.queued);
    pending.queued.complete_problem = apply_headers;
    pending.queued.context = &pending;
    team.enqueue(pending.exchange);
    team.enqueue(pending.comparison);
    team.enqueue(pending.queued);
    progress_.launch(team);
    return &pending;
  }

 private:
  struct RequestWithHeaders : CollectiveRequest {
    QueuedTask exchange;
    QueuedTask comparison;
    BlockHeaders* headers = nullptr;
  };

  static void decide_comparison(void* context) {
    auto& pending = *static_cast<RequestWithHeaders*>(context);
    describe(pending.headers->comparison(pending.queued.task.problem), pending.comparison.task);
  }

  static void apply_headers(void* context) {
    auto& pending = *static_cast<RequestWithHeaders*>(context);
    pending.headers->complete(pending.queued.task.problem);
  }

  /// Null unless the team has made such a call before.
  const collectives::Recording* recording_for(Context& team, const collectives::ReplayKey& key,
                                              std::string_view algorithm) {
    if (!choices_.is_default(key.signature.op(), algorithm)) return nullptr;
    return team.communicator().recording_for(key);
  }

  const collectives::Choice& choice_of(const Invocation& call) {
    const collectives::Op op = call.problem.op;
    const collectives::Choice* choice =
        call.algorithm.empty() ? &choices_.default_for(op) : choices_.find(op, call.algorithm);
    if (choice == nullptr) rma::fail(port_, choices_.error_for(op, call.algorithm).view());
    return *choice;
  }

  bool names_baseline(const Invocation& call) {
    const collectives::Algorithm* algorithm = choice_of(call).algorithm;
    return algorithm != nullptr && algorithm->protocol != collectives::Protocol::slots;
  }

  void queue_entry(const Invocation& call, QueuedTask& queued) {
    describe(call, queued.task);
    queued.choice = choice_of(call);
  }

  /// Waits for the team's earlier collectives, and holds a vote if one is due. False if the team
  /// then has no lines.
  [[gnu::noinline]] bool await_ready(Context& team, const Invocation& call) {
    TeamLines<P>& lines = team.lines();
    const auto resume = [&] {
      const auto busy = progress_.occupy(team);
      lines.resume();
    };
    resume();
    if (lines.vote_is_due(call.problem.op, call.problem.bytes)) {
      teams_.settle(team);
      lines.note_vote();
      resume();
    }
    return lines.has_lines();
  }

  [[gnu::noinline]] void perform_queued(Context& team, const Invocation& call) {
    QueuedTask queued;
    queue_entry(call, queued);
    progress_.perform(team, queued);
  }

  /// False if the call must go another way after all.
  [[gnu::noinline]] bool perform_one_sided(Context& team, const Invocation& call) {
    collectives::Task task;
    describe(call, task);
    TeamLines<P>& lines = team.lines();
    // Members that queue the call try this only if it has a plan too.
    const bool may_lack_plan = lines.borrows() || lines.lends() ||
                               lines.has_long_elements(call.problem) ||
                               lines.prefers_messages(call.problem, choice_of(call));
    if (may_lack_plan && !lines.plan(task, choice_of(call), false)) return false;
    team.communicator().plan_one_sided(task, choice_of(call));
    if (!task.one_sided) return false;
    const typename Context::Busy busy(team);
    if (!team.communicator().perform_one_sided(task)) return false;
    lines.count(call.problem.op, call.problem.bytes);
    return true;
  }

  [[gnu::noinline]] void plan_and_perform(Context& team, const Invocation& call,
                                          const collectives::ReplayKey& key) {
    collectives::Task task;
    describe(call, task);
    TeamLines<P>& lines = team.lines();
    if (!lines.plan(task, choice_of(call), true)) {
      if (lines.borrows() || !names_baseline(call)) return perform_queued(team, call);
      teams_.settle(team);
      team.communicator().plan(task, choice_of(call), true);
    }
    const auto busy = progress_.occupy(team);
    lines.count(call.problem.op, call.problem.bytes);
    if (choices_.is_default(call.problem.op, call.algorithm)) {
      team.communicator().perform_and_record(task, key);
    } else {
      team.communicator().perform(task);
    }
  }

  [[gnu::noinline]] void offload(Context& team, const Invocation& call) {
    if (only_contributes(team, call)) return offload_and_return(team, call);
    perform_queued(team, call);
  }

  /// True for a reduction of a few bytes whose result goes to another core.
  static bool only_contributes(const TeamState& team, const Invocation& call) {
    const collectives::Problem& problem = call.problem;
    return problem.op == collectives::Op::reduce && problem.root != team.rank &&
           problem.bytes <= mpb::max_line_bytes && call.combiner.context == nullptr;
  }

  /// The offload engine gets a copy of the input and the core returns, so that an interrupt of the
  /// core cannot delay the tree.
  void offload_and_return(Context& team, const Invocation& call) {
    QueuedTask& detached = progress_.await_detached();
    queue_entry(call, detached);
    detached.task.buffers.input = detached_input_.data();
    rma::move(port_, {.from_private = call.input,
                      .to_private = detached_input_.data(),
                      .bytes = call.problem.bytes,
                      .registers = mpb::Registers::target});
    team.enqueue(detached);
    progress_.add(team);
    rma::WatchList ignored({});
    team.advance_on_core(ignored);
    if (team.needs_core()) progress_.await_detached();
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
