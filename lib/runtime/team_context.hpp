// One core's state for one team: its lines, and its queue of collectives.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "base/memory/intrusive_list.hpp"
#include "lib/runtime/backend.hpp"
#include "lib/runtime/team_lines.hpp"

namespace tilecast::lib {

/// A collective that waits for its turn, and is planned when that comes. Those of one team complete
/// in the order of their numbers.
struct QueuedTask {
  collectives::Task task;
  collectives::Choice choice;
  bool only_vote = false;  ///< It has no task, but holds a vote whether or not one is due.
  TeamState* team = nullptr;
  std::uint64_t number = 0;
  QueuedTask* next = nullptr;
  rma::Completion* completion = nullptr;
  /// If set, it completes the problem once the team's earlier tasks are complete. A problem that
  /// is then empty, as it must be on all members, is skipped.
  void (*complete_problem)(void* context) = nullptr;
  void* context = nullptr;
};

template <mpb::Port P>
bool offloads(P& port) {
  return mpb::has<&mpb::Capabilities::offload>(port);
}

/// For the progress engine's list of the teams that it polls.
struct PolledLink : base::ListLink {};

/// It is the `Completion` of a message for which its collective waits.
template <mpb::Port P>
class TeamContext final : public TeamState,
                          public PolledLink,
                          public rma::Completion,
                          private Leaseholder {
  using Communicator = collectives::Communicator<P>;

 public:
  /// Keeps the team's lines from being lent or offered while a blocking call uses them.
  class Busy {
   public:
    explicit Busy(TeamContext& team) : team_(team) { team_.occupied_ = true; }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy() { team_.occupied_ = false; }

   private:
    TeamContext& team_;
  };

  /// It must then `own` lines, or borrow them.
  TeamContext(const TeamState& state, const TeamResources<P>& resources)
      : TeamState(state), port_(resources.port), lines_(resources, *this, *this) {}

  static TeamContext& of(TeamState& team) { return static_cast<TeamContext&>(team); }

  static std::uint32_t least_bytes(P& port) {
    return (rma::least_lines + (offloads(port) ? 1 : 0)) * port.chip().line_bytes;
  }

  /// Makes lines ready for a new team to own.
  static void prepare(P& port, rma::Extent lines, rma::Sequence first) {
    if (offloads(port)) port.write_flag({{port.core(), lines.offset}, 0});
    Communicator::prepare(port, without_completions(port, lines), first);
  }

  /// As `TeamLines::own`, with lines as `prepare` left them.
  void own(rma::Extent lines, std::size_t scratch_bytes, rma::Sequence first,
           Region<P>* lender = nullptr, Grant* grant = nullptr) {
    completions_ = lines.offset;
    lines_.own(without_completions(port_, lines), scratch_bytes, first, lender, grant);
  }

  [[nodiscard]] TeamLines<P>& lines() { return lines_; }
  [[nodiscard]] Communicator& communicator() { return lines_.communicator(); }
  /// A number that the members agree on, and that is new each time.
  [[nodiscard]] std::uint64_t next_serial() { return ++serial_; }

  /// Each buffer and flag pins the team's lines, which it then neither offers nor gives up.
  void pin() { ++pins_; }
  void unpin() { --pins_; }
  [[nodiscard]] bool pinned() const { return pins_ > 0; }

  [[nodiscard]] bool idle() const { return completed_ == queued_; }
  [[nodiscard]] bool is_free() const { return idle() && !occupied_; }
  [[nodiscard]] bool is_occupied() const { return occupied_; }
  [[nodiscard]] bool complete(const QueuedTask& task) const { return completed_ >= task.number; }

  /// True if a blocking call can use the communicator at once.
  [[nodiscard]] bool is_ready(collectives::Op op, std::size_t bytes) const {
    return is_free() && lines_.is_ready(op, bytes);
  }

  /// Only a team that owns its lines uses the offload engine.
  [[nodiscard]] bool uses_engine() const { return offloads(port_) && !lines_.borrows(); }
  /// True if some of the queue is not with the offload engine.
  [[nodiscard]] bool needs_core() const { return first_ != nullptr; }

  [[nodiscard]] bool may_be_one_sided(const collectives::Problem& problem,
                                      const collectives::Choice& choice) {
    return communicator().may_be_one_sided(problem.bytes, choice) &&
           !lines_.must_keep_schedule(problem);
  }

  void enqueue(QueuedTask& task) {
    task.team = this;
    task.number = ++queued_;
    task.next = nullptr;
    (oldest_ == nullptr ? oldest_ : last_->next) = &task;
    if (first_ == nullptr) first_ = &task;
    last_ = &task;
  }

  /// As `advance`, but it does not look at what the offload engine has done.
  void advance_on_core(rma::WatchList& watches) {
    while (first_ != nullptr && !occupied_ && advance_first(*first_, watches)) {
      first_ = first_->next;
      stage_ = Stage::waiting;
    }
    report_completions();
  }

  /// Advances the queue as far as it goes without waiting. True if it has begun messages: the
  /// messenger and all teams must then advance again before the core sleeps.
  bool advance(rma::WatchList& watches) {
    advance_on_core(watches);
    while (engine_is_busy()) {
      const mpb::Address flag{port_.core(), completions_};
      completed_ = std::max(completed_, port_.read_flag(flag));
      report_completions();
      if (engine_is_busy()) {
        watches.add({flag, completed_ + 1});
        break;
      }
      advance_on_core(watches);
    }
    return lines_.take_new_messages();
  }

  /// Only for the world.
  rma::Extent lend() {
    asked_back_ = occupied_;
    if (occupied_ || !(idle() || lines_.sends_messages()) || offloads(port_)) return {};
    const rma::Extent lines = communicator().idle_lines();
    occupied_ = lines.bytes > 0;
    return lines;
  }
  void take_back() { occupied_ = false; }
  void ask_back() { asked_back_ = true; }
  [[nodiscard]] bool wants_back() const { return asked_back_ || !idle(); }

 private:
  /// Of `first_`.
  enum class Stage : std::uint8_t { waiting, before_vote, voting, before_messages, running };

  /// An offload engine counts its finished tasks in the first line that the team owns.
  static rma::Extent without_completions(P& port, rma::Extent lines) {
    const std::uint32_t line = offloads(port) ? port.chip().line_bytes : 0;
    return {lines.offset + line, lines.bytes - line};
  }

  static void run_offloaded(void* context) {
    QueuedTask& queued = *static_cast<QueuedTask*>(context);
    auto& team = of(*queued.team);
    bool skipped = false;
    if (queued.complete_problem != nullptr) {
      queued.complete_problem(queued.context);
      skipped = queued.task.problem.bytes == 0;
      if (!skipped) team.communicator().plan(queued.task, queued.choice, false);
    }
    if (!skipped) {
      team.communicator().begin(queued.task);
      team.communicator().advance(rma::WaitMode::block());
    }
    team.port_.write_flag({{team.port_.core(), team.completions_}, queued.number});
  }

  std::optional<std::uint64_t> offer_lease() override {
    if (!is_free() || pinned()) return std::nullopt;
    return lines_.offer_lease();
  }
  void lose_lease() override { lines_.lose_lease(); }

  [[nodiscard]] bool engine_is_busy() const {
    return P::capabilities.offload && completed_ < offloaded_;
  }

  /// True once the task is complete, or is with the offload engine.
  bool advance_first(QueuedTask& queued, rma::WatchList& watches) {
    const collectives::Problem& problem = queued.task.problem;
    if (stage_ == Stage::waiting) {
      if (queued.complete_problem != nullptr) {
        // Unless it may need a vote, the offload engine can plan it too.
        if (uses_engine() && !lines_.lends()) return begin(queued, watches);
        if (engine_is_busy()) return false;
        std::exchange(queued.complete_problem, nullptr)(queued.context);
        if (problem.bytes == 0) {
          ++completed_;
          return true;
        }
      }
      lines_.resume();
      stage_ = Stage::before_vote;
      if (!queued.only_vote && !lines_.vote_is_due(problem.op, problem.bytes) &&
          !lines_.needs_lease_bytes(problem)) {
        if (lines_.plan(queued.task, queued.choice, false)) return begin(queued, watches);
        // The task may fit once the lines that have been dropped are back.
        if (!lines_.lends() || lines_.has_voted()) stage_ = Stage::before_messages;
      }
    }
    if (engine_is_busy()) return false;
    if (stage_ == Stage::before_vote) {
      lines_.begin_vote();
      stage_ = Stage::voting;
    }
    if (stage_ == Stage::voting) {
      if (!lines_.advance(watches)) return false;
      if (queued.only_vote) return finish(watches);
      if (lines_.plan(queued.task, queued.choice, false)) return begin(queued, watches);
      stage_ = Stage::before_messages;
    }
    if (stage_ == Stage::before_messages) {
      lines_.count(problem.op, problem.bytes);
      lines_.begin_as_messages(queued.task, queued.choice);
    }
    return finish(watches);
  }

  void report_completions() {
    for (; oldest_ != nullptr && complete(*oldest_); oldest_ = oldest_->next) {
      if (oldest_->completion != nullptr) oldest_->completion->report();
    }
  }

  /// For a task that has a plan, or that the offload engine will plan.
  bool begin(QueuedTask& queued, rma::WatchList& watches) {
    // Until it is completed, a problem's length may differ between members.
    const bool known = queued.complete_problem == nullptr;
    lines_.count(queued.task.problem.op, known ? queued.task.problem.bytes : 0);
    if constexpr (P::capabilities.offload) {
      if (uses_engine()) {
        offloaded_ = queued.number;
        port_.offload(run_offloaded, &queued, id);
        return true;
      }
    }
    if (may_be_one_sided(queued.task.problem, queued.choice)) {
      communicator().plan_one_sided(queued.task, queued.choice);
    }
    lines_.begin(queued.task);
    return finish(watches);
  }

  bool finish(rma::WatchList& watches) {
    stage_ = Stage::running;
    if (!lines_.advance(watches)) return false;
    ++completed_;
    return true;
  }

  bool occupied_ = false;    ///< By a blocking call, or by whatever borrows the slots.
  bool asked_back_ = false;  ///< Since the slots were lent.
  Stage stage_ = Stage::waiting;
  int pins_ = 0;
  std::uint64_t queued_ = 0;
  std::uint64_t completed_ = 0;
  P& port_;
  TeamLines<P> lines_;

  QueuedTask* oldest_ = nullptr;  ///< Those before `first_` are with the offload engine.
  QueuedTask* first_ = nullptr;
  QueuedTask* last_ = nullptr;
  std::uint64_t offloaded_ = 0;  ///< The number of the last task that the offload engine got.
  std::uint32_t completions_ = 0;
  std::uint64_t serial_ = 0;
};

}  // namespace tilecast::lib
