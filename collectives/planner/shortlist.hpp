// The plans that the cost model cannot tell apart, among which dry runs decide.
#pragma once

#include <array>
#include <cstddef>

#include "collectives/planner/cost_model.hpp"
#include "collectives/planner/search.hpp"

namespace tilecast::collectives {

class Shortlist {
 public:
  struct Entry {
    const Algorithm* algorithm = nullptr;
    Plan plan;
    mpb::Picoseconds time = forever;
    mpb::Picoseconds work = 0;       ///< As in `Estimate`.
    std::size_t proposed_chunk = 0;  ///< What its schedule had before a chunk was chosen.
    bool had_dry_run = false;        ///< Otherwise `time` is the cost model's.
  };

  /// Without dry runs it holds only the best. `query` must outlive it.
  explicit Shortlist(const Query& query);

  /// What is predicted to take this long or longer is not listed.
  [[nodiscard]] mpb::Picoseconds limit() const;
  void add(const Entry& entry);
  /// Call it once, after the last entry has been added.
  Decision decide();

 private:
  static constexpr std::size_t most_entries = 32;

  /// False if the entry could not have one, or if the search has used up its effort. A time above
  /// `limit` is not exact.
  bool time_by_dry_run(Entry& entry, mpb::Picoseconds limit);
  void compare(Entry entry);
  void compare_entries();
  void vary_chunk(Entry& entry);
  void run_finalists_whole();

  const Query& query_;
  /// The fastest first. Those that are unused take `forever`.
  std::array<Entry, most_entries> entries_;
  std::size_t capacity_;
  std::size_t effort_ = 0;  ///< Of its dry runs so far, as `DryOutcome` counts it.
  Entry best_;
  Entry second_;
  /// The fastest of those that were too long to be run whole, in order.
  std::array<Entry, 4> finalists_;
};

/// What a dry run makes of a plan that the cost model expects to take `predicted`; or just that, if
/// a search could not run it.
mpb::Picoseconds refined_time(const Query& query, const Algorithm& algorithm, const Plan& plan,
                              mpb::Picoseconds predicted);

}  // namespace tilecast::collectives
