#include "collectives/planner/shortlist.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "collectives/patterns/blocks.hpp"
#include "collectives/planner/chunk_sizes.hpp"
#include "collectives/planner/dry_estimate.hpp"
#include "collectives/planner/fit.hpp"
#include "collectives/planner/saturating.hpp"

namespace tilecast::collectives {
namespace {

using mpb::Picoseconds;

/// The effort of all dry runs of one search. One plan may take half.
constexpr std::size_t allowance = 150'000;
/// Plans that are predicted to be far behind are run only while less than this has been spent.
constexpr std::size_t allowance_for_outsiders = allowance / 3;
/// About a second. Below it, no sum of a dry run can overflow.
constexpr Picoseconds longest_dry_run = Picoseconds{1} << 40U;

// How far behind the best a plan may be, in tenths: to be listed, to be no outsider, and to have
// its chunk varied.
constexpr Picoseconds listed = 40;
constexpr Picoseconds likely = 16;
constexpr Picoseconds close = 12;

Picoseconds tenths(Picoseconds count, Picoseconds time) { return time + time / 10 * (count - 10); }

/// The call that stands for all that the plan is to serve. If the longer ones need one more of only
/// a few chunks, it is the longest.
Problem typical_problem(const Query& query, Plan plan) {
  Problem typical = query.problem;
  if (query.typical_bytes == 0) return typical;
  typical.bytes = query.typical_bytes;
  const std::size_t chunk = std::max<std::size_t>(plan.schedule.parameters.chunk, 1);
  const std::size_t most = ceil_div(uncut_shape(query.problem, plan).longest, chunk);
  const bool cliff = most <= 4 && ceil_div(uncut_shape(typical, plan).longest, chunk) < most;
  return cliff || !fit(plan, typical, query.budget) ? query.problem : typical;
}

/// A long pipeline whose chunks share no link runs at the pace of its busiest core. The cost model
/// knows that better than a sample of steps does, in which the pipeline has yet to settle. With one
/// slot for each lane its cores wait for each other instead.
bool gets_dry_run(const Query& query, const Algorithm& algorithm, const Plan& plan) {
  if (!can_dry_run(query.problem, query.budget, plan)) return false;
  if (!algorithm.streams_by_dma || !is_extrapolated(query.problem, plan)) return true;
  const Schedule& schedule = plan.schedule;
  const bool only_puts =
      schedule.parameters.zero_copy == ZeroCopy::on && query.problem.op == Op::broadcast;
  return !only_puts && depth_of(query.problem, query.budget, schedule.shape(query.problem),
                                schedule.parameters.chunk) <= 1;
}

}  // namespace

Shortlist::Shortlist(const Query& query)
    : query_(query), capacity_(has_dry_runs(query.problem, query.budget) ? entries_.size() : 1) {}

Picoseconds Shortlist::limit() const {
  const Picoseconds best = entries_.front().time;
  if (best == forever) return forever;
  // The model is not accurate to 1%, so a later candidate must win by more than that.
  if (capacity_ == 1) return best - best / 100;
  return std::min(tenths(listed, best), entries_.back().time);
}

void Shortlist::offer(const Entry& entry) {
  if (entry.time >= limit()) return;
  std::size_t place = capacity_ - 1;
  for (; place > 0 && entries_[place - 1].time > entry.time; --place) {
    entries_[place] = entries_[place - 1];
  }
  entries_[place] = entry;
}

bool Shortlist::run(Entry& entry, Picoseconds limit) {
  if (spent_ >= allowance || !gets_dry_run(query_, *entry.algorithm, entry.plan)) {
    return false;
  }
  const DryOutcome outcome =
      dry_estimate(typical_problem(query_, entry.plan), query_.budget, entry.plan, limit,
                   std::min(allowance / 2, allowance - std::min(allowance, spent_)));
  spent_ += outcome.effort;
  entry.time = outcome.complete ? outcome.time : std::max(entry.time, outcome.time);
  return outcome.complete;
}

/// Tries longer chunks while they gain, or else shorter ones.
void Shortlist::vary_chunk(Entry& entry) {
  Plan untuned = entry.plan;
  untuned.schedule.parameters.chunk = entry.proposed_chunk;
  const Shape whole = uncut_shape(query_.problem, untuned);
  std::array<std::size_t, 64> chunks = {};
  std::size_t count = 0;
  std::size_t own = 0;
  for (ChunkSizes sizes(query_, untuned.schedule, whole);
       sizes.current() != 0 && count < chunks.size(); sizes.next()) {
    if (sizes.current() >= entry.plan.schedule.parameters.chunk) own = count;
    chunks[count++] = sizes.current();
  }
  const auto gains_with = [&](std::size_t chunk) {
    Entry other = entry;
    other.plan.schedule.parameters.chunk = chunk;
    const bool gains = fit(other.plan, query_.problem, query_.budget) && run(other, entry.time) &&
                       other.time < entry.time;
    if (gains) entry = other;
    return gains;
  };
  std::size_t at = own;
  while (at > 0 && gains_with(chunks[at - 1])) --at;
  if (at != own) return;
  while (at + 1 < count && gains_with(chunks[at + 1])) ++at;
}

/// Runs an entry, and keeps it if it is the best or the second best so far.
void Shortlist::try_entry(Entry entry) {
  const bool has_run = run(entry, best_.time == forever ? forever : tenths(close, best_.time));
  // If the allowance runs out, the earlier entries keep their lead.
  if (!has_run && best_.time != forever && gets_dry_run(query_, *entry.algorithm, entry.plan)) {
    return;
  }
  entry.has_run = has_run;
  if (entry.time < best_.time) std::swap(entry, best_);
  if (entry.has_run && entry.time < second_.time) second_ = entry;
}

/// The allowance may not last for all, so each algorithm's first entry comes before any second.
void Shortlist::try_entries() {
  const std::span all(entries_.begin(), std::ranges::find_if(entries_, [&](const Entry& entry) {
                        return entry.time > std::min(limit(), forever - 1);
                      }));
  std::array<bool, most_entries> tried = {};
  for (const bool firsts : {true, false}) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Entry& entry = all[i];
      const auto same_algorithm = [&](const Entry& other) {
        return other.algorithm == entry.algorithm;
      };
      if (tried[i] || (firsts && std::ranges::any_of(all.first(i), same_algorithm))) continue;
      const bool outsider = entry.time > tenths(likely, std::min(best_.time, longest_time));
      if (outsider && (firsts || spent_ > allowance_for_outsiders || entry.work > best_.time)) {
        continue;
      }
      tried[i] = true;
      // Equal predictions are those of one schedule under two names.
      if (i == 0 || entry.time != all[i - 1].time || entry.work != all[i - 1].work ||
          entry.algorithm == all[i - 1].algorithm) {
        try_entry(entry);
      }
    }
  }
}

Decision Shortlist::decide() {
  const bool is_settled = entries_[1].time == forever && query_.choice.parameters.chunk != 0;
  if (capacity_ == 1 || is_settled || entries_.front().time > longest_dry_run) {
    best_ = entries_.front();
  } else {
    try_entries();
    const bool is_close = second_.time <= tenths(close, best_.time);
    if (best_.has_run) vary_chunk(best_);
    if (is_close) vary_chunk(second_);
    if (second_.time < best_.time) best_ = second_;
  }
  return {best_.algorithm, best_.plan, best_.plan.segment_bytes};
}

Picoseconds refined_time(const Query& query, const Algorithm& algorithm, const Plan& plan,
                         Picoseconds predicted) {
  if (predicted > longest_dry_run || !gets_dry_run(query, algorithm, plan)) return predicted;
  const DryOutcome outcome =
      dry_estimate(query.problem, query.budget, plan, forever, allowance / 2);
  return outcome.complete ? outcome.time : std::max(predicted, outcome.time);
}

}  // namespace tilecast::collectives
