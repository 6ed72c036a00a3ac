// Each core follows the loop of collectives/executor/chunk_executor.hpp, and the cores take turns
// in order of time.
#include "collectives/planner/dry/dry_run.hpp"

#include <algorithm>
#include <cstdint>

#include "collectives/planner/dry/pulls.hpp"
#include "collectives/planner/dry/pushes.hpp"
#include "collectives/planner/step_costs.hpp"

namespace tilecast::collectives {
namespace {

using mpb::Picoseconds;

/// `Transport` is `DryPushes` or `DryPulls`. Its functions are:
///
///   needs_call_before  true if the call before must be run too, for the state that it leaves
///   begin_call         resets its own state, once the team's has been
///   may_send_early     true if the core tries a send that is not due yet
///   send               the core's next chunk, if its place is free
///   read_chunk_flag    of the core's next receive, once that has landed
///   receive            that chunk; false if the core's turn ends first
///   puts_complete      when all that the core has sent has left its buffers
template <class Transport>
class DryRun {
 public:
  DryRun(const Problem& problem, const BufferBudget& budget, const Schedule& schedule,
         const DryOptions& options)
      : options_(options),
        transport_(problem, budget, schedule, options),
        team_(transport_.team()),
        on_credit_line_(team_.shape.longest == 0 && !budget.posts(team_.shape)),
        phases_(problem.size()) {}

  DryOutcome run() {
    if (options_.sample_of) return run_call(DryCall::sample);
    if (on_credit_line_ || !transport_.needs_call_before()) return run_call(DryCall::repeated);
    const DryOutcome first = run_call(DryCall::first);
    if (!first.complete || first.time > options_.limit) return first;
    team_.credits.next_call(team_.chunks.steps().ticks());
    team_.turns.reset();
    phases_.reset();
    return run_call(DryCall::after_first);
  }

 private:
  /// Where a core resumes in its next turn.
  enum class Phase : std::uint8_t { sending, awaiting_chunk, receiving, finished };

  DryOutcome run_call(DryCall call) {
    team_.chunks.rewind();
    if (!on_credit_line_) transport_.begin_call(call);
    for (int rank = 0; rank < team_.problem.size(); ++rank) team_.turns.wake(rank);
    Picoseconds latest = 0;
    while (!team_.turns.empty() && latest <= options_.limit && can_go_on()) {
      const int rank = team_.turns.next();
      on_credit_line_ ? pass_signals(rank) : move_chunks(rank);
      latest = std::max({latest, team_.turns.clock(rank), transport_.puts_complete(rank)});
    }
    const bool finished =
        std::ranges::count(phases_.all(), Phase::finished) == team_.problem.size();
    return {.time = latest,
            .complete = finished || latest > options_.limit,
            .effort = team_.chunks.effort()};
  }

  [[nodiscard]] bool can_go_on() const {
    return team_.chunks.effort() < options_.most_effort && !team_.arrivals.nearly_full();
  }

  /// False if the core's turn ends before it has sent all that it can.
  bool send_chunks(int rank) {
    while (team_.chunks.sending(rank)) {
      const bool due = team_.chunks.send_is_due(rank);
      if (!due && !transport_.may_send_early(rank)) break;
      if (!can_go_on() || team_.turns.yields(rank)) return false;
      const Attempt sent = transport_.send(rank, due);
      if (sent != Attempt::done) return sent == Attempt::failed;
    }
    return true;
  }

  void move_chunks(int rank) {
    Phase& phase = phases_[rank];
    while (can_go_on()) {
      if (phase == Phase::sending) {
        if (!send_chunks(rank)) return;
        team_.credits.publish(rank);
        phase = team_.chunks.receiving(rank) ? Phase::awaiting_chunk : Phase::finished;
      } else if (phase == Phase::awaiting_chunk) {
        if (!team_.await_chunk(rank)) return;
        const int sender = team_.chunks.next_receive(rank).endpoint.peer;
        if (sender != Receive::local) transport_.read_chunk_flag(rank, sender);
        phase = Phase::receiving;
      } else {
        if (phase == Phase::finished || !transport_.receive(rank)) return;
        phase = Phase::sending;
      }
    }
  }

  /// The sender of such a signal raises its credit, and the receiver waits for that.
  void pass_signals(int rank) {
    DryChunks& chunks = team_.chunks;
    DryCredits& credits = team_.credits;
    for (;; chunks.pop_receive(rank)) {
      for (; chunks.sending(rank) && chunks.send_is_due(rank); chunks.pop_sends(rank)) {
        credits.acknowledge(rank, chunks.send_tick(rank) + 1);
        credits.publish(rank);
      }
      if (!chunks.receiving(rank)) break;
      const int sender = chunks.next_receive(rank).endpoint.peer;
      const Tick credit = chunks.receive_tick(rank) + 1;
      if (credits.is_known(rank, sender, credit)) continue;
      if (team_.turns.yields(rank) || credits.read(rank, sender, credit, true) != Attempt::done) {
        return;
      }
    }
    phases_[rank] = Phase::finished;
  }

  const DryOptions& options_;
  Transport transport_;
  DryTeam& team_;
  bool on_credit_line_;
  ByRank<Phase> phases_;
};

/// Not inlined, so that only a search with dry runs has their state on its stack.
template <class Transport>
[[gnu::noinline]] DryOutcome run_with(const Problem& problem, const BufferBudget& budget,
                                      const Plan& plan, const DryOptions& options) {
  return DryRun<Transport>(problem, budget, plan.schedule, options).run();
}

}  // namespace

bool has_dry_runs(const Problem& problem, const BufferBudget& budget) {
  const mpb::Chip& chip = problem.chip();
  if (problem.size() == 1 || chip.cores > most_dry_cores || chip.costs.combine_cycle == 0 ||
      budget.pushes != problem.has_dma()) {
    return false;
  }
  if (chip.costs.cache_bytes == 0) return chip.controllers.empty();
  return !problem.has_dma() && fits_cache(problem, problem.bytes, chip.costs.cache_bytes);
}

bool can_dry_run(const Problem& problem, const BufferBudget& budget, const Plan& plan) {
  const bool segmented = plan.segment_bytes != 0 && plan.segment_bytes < problem.bytes;
  return has_dry_runs(problem, budget) && plan.schedule.protocol == Protocol::slots &&
         !plan.schedule.shape(problem).multicasts && !segmented;
}

DryOutcome dry_run(const Problem& problem, const BufferBudget& budget, const Plan& plan,
                   const DryOptions& options) {
  return budget.pushes ? run_with<DryPushes>(problem, budget, plan, options)
                       : run_with<DryPulls>(problem, budget, plan, options);
}

}  // namespace tilecast::collectives
