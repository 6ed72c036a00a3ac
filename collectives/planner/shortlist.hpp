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
    std::size_t proposed_chunk = 0;  ///< What its schedule had before a chunk was chosen.
    bool complete = false;
  };

  /// Without dry runs it holds only the best.
  explicit Shortlist(const Query& query);

  /// What is predicted to take this long or longer is not listed.
  [[nodiscard]] mpb::Picoseconds limit() const;
  void offer(const Entry& entry);
  Decision decide();

 private:
  void run(Entry& entry, mpb::Picoseconds limit);

  const Query& query_;
  std::array<Entry, 32> entries_;  ///< The fastest first. Those that are unused take `forever`.
  std::size_t capacity_;
  std::size_t allowance_;
};

}  // namespace tilecast::collectives
