// Finds the fastest spec for one point, in rounds of measurements. The first round has the
// planner's candidates, and each later one varies the chunks of the fastest so far.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "bench/sweep/sweep.hpp"
#include "collectives/operations/operations.hpp"
#include "collectives/registry/registry.hpp"

namespace tilecast::cli {

class PointSearch {
 public:
  struct Measured {
    std::string spec;
    double time_us = 0;
  };

  /// `task` is a collective on an emulated chip. The registry must outlive the search.
  PointSearch(bench::Task task, const collectives::Registry& registry);

  /// The tasks of the next round. None once nothing is left to try.
  std::vector<bench::Task> next_round();
  void record(const bench::Row& row);

  [[nodiscard]] const bench::Point& point() const { return task_.point; }
  [[nodiscard]] collectives::Op op() const { return op_; }
  /// After a round has been recorded. Of equals, the one that was tried first.
  [[nodiscard]] const Measured& fastest() const { return results_.at(0); }
  /// The time of what `auto` runs without a table.
  [[nodiscard]] double untuned_us() const { return untuned_us_; }

 private:
  /// What `auto` runs without a table, and then the planner's other candidates.
  [[nodiscard]] std::vector<std::string> planned_specs() const;
  /// The fastest so far, with half and with twice their chunks.
  [[nodiscard]] std::vector<std::string> varied_specs() const;

  bench::Task task_;
  collectives::Op op_;
  const collectives::Registry* registry_;
  std::set<std::string> tried_;
  std::vector<Measured> results_;  ///< The fastest first.
  std::string untuned_spec_;
  double untuned_us_ = 0;
};

}  // namespace tilecast::cli
