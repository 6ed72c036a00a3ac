#include "collectives/planner/shortlist.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "collectives/patterns/blocks.hpp"
#include "collectives/planner/chunk_sizes.hpp"
#include "collectives/planner/dry/estimate.hpp"
#include "collectives/planner/fit.hpp"
#include "collectives/planner/saturating.hpp"

namespace tilecast::collectives {
namespace {

using mpb::Picoseconds;

/// Of all dry runs of one search, and of those for one plan.
constexpr std::size_t most_effort = 150'000;
constexpr std::size_t most_effort_for_plan = most_effort / 2;
/// A plan that is unlikely to win gets a dry run only while the search has used less than this.
constexpr std::size_t most_effort_for_unlikely = most_effort / 3;
/// Besides, a few finalists of up to so many chunks are run whole, with this effort for all.
constexpr std::uint64_t most_chunks_of_finalist = 16'000;
constexpr std::size_t most_effort_for_finalists = 150'000;
/// About a second. Below it, no sum of a dry run can overflow.
constexpr Picoseconds longest_dry_run = Picoseconds{1} << 40U;

// By how many percent a plan may be slower than the best:
constexpr int listing_margin = 300;  ///< to be listed,
constexpr int likely_margin = 60;    ///< to count as likely to win,
constexpr int finalist_margin = 40;  ///< to be run whole as a finalist,
constexpr int varying_margin = 20;   ///< and to have its chunk varied.

Picoseconds plus_percent(Picoseconds time, int percent) {
  return time == forever ? forever : time + time / 100 * percent;
}

/// The slowest entry drops out.
void insert_in_order(std::span<Shortlist::Entry> entries, const Shortlist::Entry& entry) {
  const auto place = std::ranges::upper_bound(entries, entry.time, {}, &Shortlist::Entry::time);
  if (place == entries.end()) return;
  std::shift_right(place, entries.end(), 1);
  *place = entry;
}

/// The call that stands for all that the plan is to serve. It is the longest, if that needs one
/// more of only a few chunks, or has one fewer of only a few slots for each lane.
Problem typical_problem(const Query& query, Plan plan) {
  constexpr std::size_t few = 4;
  Problem typical = query.problem;
  if (query.typical_bytes == 0) return typical;
  typical.bytes = query.typical_bytes;
  const std::size_t chunk = std::max<std::size_t>(plan.schedule.parameters.chunk, 1);
  const auto chunks_and_depth = [&](const Problem& problem) {
    const Shape shape = uncut_shape(problem, plan);
    const int depth = depth_of(problem, query.budget, shape, std::min(chunk, shape.longest));
    return std::pair(std::min(ceil_div(shape.longest, chunk), few + 1),
                     std::min(to_size(depth), few));
  };
  const bool differs = chunks_and_depth(typical) != chunks_and_depth(query.problem);
  return differs || !fit(plan, typical, query.budget) ? query.problem : typical;
}

/// Where cores copy, a baseline that is named keeps the parameters with which its times are
/// published.
bool compares_by_dry_runs(const Query& query) {
  const Algorithm* named = query.choice.algorithm;
  return has_dry_runs(query.problem, query.budget) &&
         (query.problem.has_dma() || named == nullptr || !named->published);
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

/// True if the plan's time comes from a sample at first, but it is short enough to be run whole. The
/// plans of a named algorithm have much the same errors.
bool may_be_finalist(const Query& query, const Plan& plan) {
  return query.choice.algorithm == nullptr && can_dry_run(query.problem, query.budget, plan) &&
         is_extrapolated(query.problem, plan) &&
         chunks_of(query.problem, plan) <= most_chunks_of_finalist;
}

}  // namespace

Shortlist::Shortlist(const Query& query)
    : query_(query), capacity_(compares_by_dry_runs(query) ? entries_.size() : 1) {}

Picoseconds Shortlist::limit() const {
  const Picoseconds best = entries_.front().time;
  if (best == forever) return forever;
  // The model is not accurate to 1%, so a later candidate must win by more than that.
  if (capacity_ == 1) return best - best / 100;
  return std::min(plus_percent(best, listing_margin), entries_.back().time);
}

void Shortlist::add(const Entry& entry) {
  if (entry.time < limit()) insert_in_order(std::span(entries_).first(capacity_), entry);
}

bool Shortlist::time_by_dry_run(Entry& entry, Picoseconds limit) {
  if (effort_ >= most_effort || !gets_dry_run(query_, *entry.algorithm, entry.plan)) return false;
  const DryOutcome outcome =
      dry_estimate(typical_problem(query_, entry.plan), query_.budget, entry.plan, limit,
                   std::min(most_effort_for_plan, most_effort - effort_));
  effort_ += outcome.effort;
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
    const bool gains = fit(other.plan, query_.problem, query_.budget) &&
                       time_by_dry_run(other, entry.time) && other.time < entry.time;
    if (gains) entry = other;
    return gains;
  };
  std::size_t at = own;
  while (at > 0 && gains_with(chunks[at - 1])) --at;
  if (at != own) return;
  while (at + 1 < count && gains_with(chunks[at + 1])) ++at;
}

/// Keeps the entry if it is the best or the second best so far.
void Shortlist::compare(Entry entry) {
  const Picoseconds limit = plus_percent(best_.time, varying_margin);
  entry.had_dry_run = time_by_dry_run(entry, limit);
  const bool cut_short = !entry.had_dry_run && gets_dry_run(query_, *entry.algorithm, entry.plan);
  if (cut_short && best_.time != forever) return;
  if ((!entry.had_dry_run || entry.time <= limit) && may_be_finalist(query_, entry.plan)) {
    insert_in_order(finalists_, entry);
  }
  if (entry.time < best_.time) std::swap(entry, best_);
  if (entry.had_dry_run && entry.time < second_.time) second_ = entry;
}

/// The effort may not last for all, so each algorithm's first entry comes before any second.
void Shortlist::compare_entries() {
  const std::span all(entries_.begin(), std::ranges::find_if(entries_, [&](const Entry& entry) {
                        return entry.time > std::min(limit(), forever - 1);
                      }));
  std::array<bool, most_entries> compared = {};
  for (const bool only_firsts : {true, false}) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Entry& entry = all[i];
      const bool is_first =
          std::ranges::count(all.first(i), entry.algorithm, &Entry::algorithm) == 0;
      if (compared[i] || (only_firsts && !is_first)) continue;
      const bool is_unlikely = entry.time > plus_percent(best_.time, likely_margin);
      if (is_unlikely &&
          (only_firsts || effort_ > most_effort_for_unlikely || entry.work > best_.time)) {
        continue;
      }
      compared[i] = true;
      // Equal predictions are those of one schedule under two names.
      const bool is_alias = i > 0 && entry.time == all[i - 1].time &&
                            entry.work == all[i - 1].work &&
                            entry.algorithm != all[i - 1].algorithm;
      if (!is_alias) compare(entry);
    }
  }
}

/// A sample of cores or of steps misjudges a schedule whose parts differ, as they do round a dead
/// tile or link. So where such times are close, they do not decide.
void Shortlist::run_finalists_whole() {
  const Picoseconds close = plus_percent(best_.time, finalist_margin);
  std::size_t effort_left = most_effort_for_finalists;
  const auto run_whole = [&](Entry& entry, Picoseconds limit) {
    const DryOutcome outcome = dry_run(typical_problem(query_, entry.plan), query_.budget,
                                       entry.plan, {limit, effort_left});
    effort_left -= std::min(effort_left, outcome.effort);
    if (outcome.complete) entry.time = outcome.time;
    return outcome.complete;
  };
  const Entry leader = best_;
  bool leader_is_sampled = may_be_finalist(query_, leader.plan);
  for (Entry& rival : finalists_) {
    if (rival.time > close) break;
    if (rival.algorithm == leader.algorithm &&
 rival.plan.schedule.parameters == leader.plan.schedule.parameters) {
continue;
}
    if (std::exchange(leader_is_sampled, false) && !run_whole(best_, forever)) return;
    if (run_whole(rival, best_.time) && rival.time < best_.time) best_ = rival;
  }
}

Decision Shortlist::decide() {
  const bool is_settled = entries_[1].time == forever && query_.choice.parameters.chunk != 0;
  if (capacity_ == 1 || is_settled || entries_.front().time > longest_dry_run) {
    best_ = entries_.front();
  } else {
    compare_entries();
    const bool is_close =
        second_.had_dry_run && second_.time <= plus_percent(best_.time, varying_margin);
    if (best_.had_dry_run) vary_chunk(best_);
    if (is_close) vary_chunk(second_);
    if (second_.time < best_.time) best_ = second_;
    run_finalists_whole();
  }
  return {best_.algorithm, best_.plan, best_.plan.segment_bytes};
}

Picoseconds refined_time(const Query& query, const Algorithm& algorithm, const Plan& plan,
                         Picoseconds predicted) {
  if (predicted > longest_dry_run || !gets_dry_run(query, algorithm, plan)) return predicted;
  const DryOutcome outcome =
      dry_estimate(query.problem, query.budget, plan, forever, most_effort_for_plan);
  return outcome.complete ? outcome.time : std::max(predicted, outcome.time);
}

}  // namespace tilecast::collectives
