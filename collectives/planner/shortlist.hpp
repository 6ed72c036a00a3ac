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
    bool has_run = false;
  };

  /// Without dry runs it holds only the best. `query` must outlive it.
  explicit Shortlist(const Query& query);

  /// What is predicted to take this long or longer is not listed.
  [[nodiscard]] mpb::Picoseconds limit() const;
  void offer(const Entry& entry);
  /// Call it once, after the last offer.
  Decision decide();

 private:
  static constexpr std::size_t most_entries = 32;

  /// False if the entry's time is still the cost model's. A time above `limit` is not exact.
  bool run(Entry& entry, mpb::Picoseconds limit);
  void try_entry(Entry entry);
  void try_entries();
  void vary_chunk(Entry& entry);

  const Query& query_;
  std::array<Entry, most_entries>
      entries_;  ///< The fastest first. Those that are unused take `forever`.
  std::size_t capacity_;
  std::size_t spent_ = 0;  ///< The effort of its dry runs.
  Entry best_;
  Entry second_;
};

/// What a dry run makes of a plan that the cost model expects to take `predicted`; or just that, if
/// a search could not run it.
mpb::Picoseconds refined_time(const Query& query, const Algorithm& algorithm, const Plan& plan,
                              mpb::Picoseconds predicted);

}  // namespace tilecast::collectives
