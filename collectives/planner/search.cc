#include "collectives/planner/search.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "collectives/patterns/blocks.hpp"
#include "collectives/planner/chunk_sizes.hpp"
#include "collectives/planner/cost_model.hpp"
#include "collectives/planner/dry/dry_run.hpp"
#include "collectives/planner/fit.hpp"
#include "collectives/planner/offload.hpp"
#include "collectives/planner/profile.hpp"
#include "collectives/planner/saturating.hpp"
#include "collectives/planner/shortlist.hpp"
#include "collectives/registry/feasible_schedules.hpp"

namespace tilecast::collectives {
namespace {

using mpb::Picoseconds;

struct TimedPlan {
  Plan plan;
  Picoseconds time = forever;
  Picoseconds work = 0;  ///< As in `Estimate`.
};

bool is_wanted(const Algorithm& algorithm, const Query& query) {
  if (query.choice.algorithm != nullptr) return query.choice.algorithm == &algorithm;
  if (algorithm.streams_by_dma && !query.problem.has_dma()) return false;
  if (algorithm.for_posted_signals && !query.budget.posts_signals) return false;
  if (algorithm.may_gain != nullptr && !algorithm.may_gain(query.problem)) return false;
  return algorithm.protocol == Protocol::slots;
}

FeasibleSchedules schedules_of(Algorithm algorithm, const Query& query) {
  if (!query.blocking) algorithm.protocol = Protocol::slots;
  return {algorithm, query.problem, query.budget, query.choice.parameters};
}

/// Tries ever shorter chunks while they gain. A chunk in a cell needs no DMA set-up and no slot, so
/// with DMA it may gain even after that. `read_profile` gets the first plan that fits, and must
/// bring `profile` up to date.
template <class ReadProfile>
TimedPlan best_chunk(const Query& query, const Plan& untuned, const Shape& whole, Picoseconds limit,
                     const ScheduleProfile& profile, const ReadProfile& read_profile) {
  TimedPlan best;
  bool gains = true;
  for (ChunkSizes chunks(query, untuned.schedule, whole); chunks.current() != 0;
       gains ? chunks.next() : chunks.skip_to_cell()) {
    Plan plan = untuned;
    if (whole.longest > 0) plan.schedule.parameters.chunk = chunks.current();
    if (!fit(plan, query.problem, query.budget)) continue;
    if (query.problem.size() == 1) return {plan, 0};

    if (best.time == forever) read_profile(plan);  // None has been timed yet.
    const Estimate estimate = predict(query.problem, query.budget, plan, profile);
    gains = (estimate.time < best.time || estimate.work == 0) && estimate.work < limit;
    if (estimate.time < best.time) best = {plan, estimate.time, estimate.work};
    if (!gains && !query.problem.has_dma()) break;
  }
  return best;
}

/// The schedule with its best chunk. Contention is costly to find and only adds time, so it is
/// left out if the schedule cannot beat `limit` anyway.
TimedPlan tune(const Query& query, const Algorithm& algorithm, const Plan& untuned,
               ScheduleProfiler& profiler, Picoseconds limit) {
  Problem segment = query.problem;
  if (untuned.segment_bytes != 0) segment.bytes = untuned.segment_bytes;
  const Shape whole = uncut_shape(query.problem, untuned);
  // No step takes less than an access.
  if (times(whole.steps, segment.chip().costs.issue) >= limit) return {};
  const auto read_path = [&](const Plan& plan) {
    profiler.read(segment, plan, algorithm, whole.longest);
  };
  const TimedPlan alone = best_chunk(query, untuned, whole, limit, profiler.profile(), read_path);
  if (alone.time >= limit) return alone;
  const auto read_contention = [&](const Plan& /*plan*/) { profiler.read_contention(); };
  return best_chunk(query, untuned, whole, limit, profiler.profile(), read_contention);
}

/// An allreduce that reads its data twice may gain from segments that stay in the cache. Returns
/// their length, or zero if they would not help.
std::size_t cached_segment(const Problem& problem, const Algorithm& algorithm) {
  const std::uint64_t cache = problem.chip().costs.cache_bytes;
  const bool revisits = problem.op == Op::allreduce && !algorithm.pipelined && !algorithm.published;
  if (!revisits || problem.bytes <= cache) return 0;
  // Whole lines for each core, if it is cut among them.
  const std::size_t granularity = problem.element_bytes * to_size(problem.size()) * 8;
  return static_cast<std::size_t>(cache * 3 / 4 / granularity) * granularity;
}

/// A named algorithm runs as it is, unless its spec says otherwise. Reading a peer's address takes
/// longer than copying a few lines.
bool tries_puts(const Algorithm& algorithm, const Query& query) {
  constexpr std::size_t least_bytes = 2048;
  return query.budget.pushes && query.budget.zero_copy && query.problem.bytes >= least_bytes &&
         query.problem.size() > 1 && !query.problem.private_layout &&
         (algorithm.zero_copy & ops(query.problem.op)) != 0 && query.choice.algorithm == nullptr &&
         query.choice.parameters.zero_copy == ZeroCopy::unset;
}

/// Calls `visit(algorithm, plan)` for every schedule that the query allows.
template <class Visit>
void for_each_schedule(const Query& query, const Visit& visit) {
  for (const Algorithm* listed : query.registry.algorithms(query.problem.op)) {
    const Algorithm& algorithm = *listed;
    if (!is_wanted(algorithm, query)) continue;
    const std::size_t segment = cached_segment(query.problem, algorithm);
    for (const Schedule& schedule : schedules_of(algorithm, query)) {
      visit(algorithm, Plan{schedule});
      if (segment != 0) visit(algorithm, Plan{schedule, segment});
      if (!tries_puts(algorithm, query)) continue;
      Plan zero_copy{schedule};
      zero_copy.schedule.parameters.zero_copy = ZeroCopy::on;
      visit(algorithm, zero_copy);
    }
  }
}

/// Why a schedule that serves the problem has no plan, as words that follow its name.
base::Text why_no_plan(const Query& query, const Schedule& schedule) {
  const Problem& problem = query.problem;
  const Shape shape = schedule.shape(problem);
  const std::size_t granularity = granularity_of(problem);
  const std::size_t given = query.choice.parameters.chunk;
  if (given != 0 && given < granularity) {
    return base::Text("cannot cut elements of ", granularity, " bytes into chunks of ", given);
  }
  if (schedule.protocol == Protocol::slots) {
    Problem bytewise = problem;
    bytewise.element_bytes = 1;
    const std::size_t most = longest_chunk(bytewise, query.budget, shape, 1);
    const std::size_t needed = std::max(std::min(given, shape.longest), granularity);
    if (needed > most) {
      return base::Text("can fit chunks of at most ", most, " bytes in the free MPB space, but ",
                        needed == granularity ? "one element has " : "the spec asks for ", needed);
    }
  }
  return base::Text("needs ", shape.scratch_bytes, " bytes of scratch space, and there are ",
                    query.budget.scratch_bytes);
}

/// Calls `function` with the query at the costs of the processor that runs it. A published protocol
/// always runs on the core.
template <class Function>
auto on_its_processor(const Query& query, const Function& function) {
  const Algorithm* named = query.choice.algorithm;
  if (!query.may_offload || !query.problem.chip().capabilities.offload ||
      (query.blocking && named != nullptr && named->protocol != Protocol::slots)) {
    return function(query);
  }
  const OffloadedProblem offloaded(query.problem);
  return function({offloaded.problem(), query.budget, query.choice, query.blocking, query.registry,
                   query.typical_bytes});
}

/// Not inlined, so that its profiler has left the stack before the dry runs.
[[gnu::noinline]] void fill(Shortlist& shortlist, const Query& query) {
  ScheduleProfiler profiler;
  for_each_schedule(query, [&](const Algorithm& algorithm, const Plan& untuned) {
    const TimedPlan tuned = tune(query, algorithm, untuned, profiler, shortlist.limit());
    shortlist.add(
        {&algorithm, tuned.plan, tuned.time, tuned.work, untuned.schedule.parameters.chunk});
  });
}

}  // namespace

Decision search(const Query& query) {
  return on_its_processor(query, [](const Query& priced) {
    Shortlist shortlist(priced);
    fill(shortlist, priced);
    return shortlist.decide();
  });
}

void list_candidates(const Query& query, Visitor visit, void* context) {
  on_its_processor(query, [&](const Query& priced) {
    ScheduleProfiler profiler;
    for_each_schedule(priced, [&](const Algorithm& algorithm, const Plan& untuned) {
      const TimedPlan candidate = tune(priced, algorithm, untuned, profiler, forever);
      if (candidate.time == forever) return;
      visit({&algorithm, candidate.plan},
            refined_time(priced, algorithm, candidate.plan, candidate.time), context);
    });
  });
}

bool has_plan(const Query& query) {
  bool found = false;
  for_each_schedule(query, [&](const Algorithm& /*algorithm*/, const Plan& untuned) {
    const Shape whole = uncut_shape(query.problem, untuned);
    for (ChunkSizes chunks(query, untuned.schedule, whole); !found && chunks.current() != 0;
         chunks.next()) {
      Plan plan = untuned;
      if (whole.longest > 0) plan.schedule.parameters.chunk = chunks.current();
      found = fit(plan, query.problem, query.budget);
    }
  });
  return found;
}

bool adapt(Decision& decision, const Query& query) {
  decision.plan.segment_bytes = decision.longest_segment;
  const Algorithm& algorithm = *decision.algorithm;
  const Parameters given = algorithm.with_context(query.choice.parameters);
  return (algorithm.why_unsupported == nullptr ||
          algorithm.why_unsupported(query.problem, given).empty()) &&
         fit(decision.plan, query.problem, query.budget);
}

base::Text refusal(const Query& query) {
  // The schedule with the fewest lanes has the longest chunks, so it comes closest.
  base::Text reason("the library has none");
  int fewest = max_fan + 1;
  for (const Algorithm* listed : query.registry.algorithms(query.problem.op)) {
    const Algorithm& algorithm = *listed;
    if (!is_wanted(algorithm, query)) continue;
    const FeasibleSchedules schedules = schedules_of(algorithm, query);
    if (schedules.empty() && fewest > max_fan) reason = schedules.refusal();
    for (const Schedule& schedule : schedules) {
      const int lanes = query.budget.lanes(schedule.shape(query.problem));
      if (lanes >= fewest) continue;
      fewest = lanes;
      reason = base::Text('\'', algorithm.name, "' ", why_no_plan(query, schedule));
    }
  }
  if (query.choice.algorithm != nullptr) return reason;
  return base::Text("no algorithm fits: ", reason);
}

}  // namespace tilecast::collectives
