#include "collectives/planner/shortlist.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>

#include "collectives/planner/chunk_sizes.hpp"
#include "collectives/planner/dry_run.hpp"

namespace tilecast::collectives {

using mpb::Picoseconds;
#define K(n,d) ([]{static const long v=getenv(n)?atol(getenv(n)):d; return v;}())

Shortlist::Shortlist(const Query& query)
    : query_(query),
      capacity_(has_dry_runs(query.problem, query.budget) ? entries_.size() : 1),
      allowance_(K("TOTAL",100000)) {}

Picoseconds Shortlist::limit() const {
  const Picoseconds best = entries_.front().time;
  if (best == forever) return forever;
  // The model is not accurate to 1%, so a later candidate must win by more than that.
  if (capacity_ == 1) return best - best / 100;
  return std::min(K("LIST",3) * best, entries_.back().time);
}

void Shortlist::offer(const Entry& entry) {
  if (entry.time >= limit()) return;
  std::size_t place = capacity_ - 1;
  for (; place > 0 && entries_[place - 1].time > entry.time; --place) {
    entries_[place] = entries_[place - 1];
  }
  entries_[place] = entry;
}

void Shortlist::run(Entry& entry, Picoseconds limit) {
  const DryOutcome outcome = dry_run(query_.problem, query_.budget, entry.plan, limit, allowance_ / 2);
  allowance_ -= std::min(allowance_, outcome.effort);
  entry.time = outcome.complete ? outcome.time : std::max(entry.time, outcome.time);
  entry.complete = outcome.complete || outcome.effort == 0;
}

Decision Shortlist::decide() {
  const Picoseconds limit = this->limit();
  Entry* best = &entries_.front();
  if (capacity_ > 1 && entries_[1].time < limit) {
    run(*best, forever);
    for (Entry& entry : std::span(entries_).subspan(1)) {
      if (entry.time >= limit || entry.time > best->time * K("MARGIN",16) / 10) break;
      run(entry, best->time);
      if (entry.time < best->time && (entry.complete || K("MIX",0))) best = &entry;
    }
  }
  return {best->algorithm, best->plan, best->plan.segment_bytes};
}

}  // namespace tilecast::collectives
