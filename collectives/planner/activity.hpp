// Reads single steps of a schedule, and keeps only what their cost depends on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "collectives/schedule/schedule.hpp"

namespace tilecast::collectives {

/// Totals over some transfers.
struct Traffic {
  std::int64_t count = 0;
  std::int64_t bytes = 0;
  std::int64_t hops = 0;
};

/// One transfer, between ranks.
struct Flow {
  int from = 0;
  int to = 0;
  int hops = -1;  ///< Negative if there is no such transfer.
  mpb::Direction hint = mpb::Direction::any;
  std::size_t step = 0;
};

/// What a core does in a step, or the sum over several cores.
struct StepActivity {
  Traffic sent_blocks;  ///< The distinct blocks among the sends.
  Traffic sends;
  Traffic receives;
  Traffic puts_out;  ///< Those sends and receives that skip the slots.
  Traffic puts_in;
  Traffic copies;      ///< Within its own private memory.
  Traffic reductions;  ///< The receives and copies that combine.
  Traffic stores;      ///< Those whose result is stored, and not only forwarded.
  Traffic inputs;      ///< First reads of the caller's input.
  Traffic outputs;     ///< First writes of the caller's result.
  /// The sends by the direction of their first link, and the receives by that of their last.
  std::array<int, 4> leaving = {};
  std::array<int, 4> arriving = {};
  std::int64_t round_trip_hops = 0;  ///< To the peers of all sends, and back.
  std::size_t longest = 0;           ///< Of all these blocks.
  bool forwards = false;             ///< It sends what it received earlier.
  bool overwrites = false;           ///< It receives into a block that it sends.
  bool exchanges = false;            ///< It receives from a core that it sends to.
  Flow farthest;
  int link_sharers = 1;  ///< The transfers of all cores on the busiest link of `farthest`.

  int rank = 0;

  // Where the critical path continues: schedules list their deepest subtree first among the sends,
  // and last among the receives. Negative if there is no such peer.
  int first_target = -1;
  int last_source = -1;
  int first_source = -1;  ///< The deepest subtree, if the last one is not full.

  [[nodiscard]] bool idle() const { return sends.count + receives.count + copies.count == 0; }
};

class StepReader {
 public:
  void open(const Schedule& schedule) { schedule_ = schedule; }
  [[nodiscard]] std::size_t steps(const Problem& problem) const {
    return schedule_.shape(problem).steps;
  }

  const Step& read(const Problem& problem, int rank, std::size_t index);
  /// Adds a core's step to `activity`, as often as `weight` says.
  void add(const Problem& problem, int rank, std::size_t index, StepActivity& activity,
           int weight = 1);
  /// Adds the step of all cores, judging by a sample.
  void add_team(const Problem& problem, std::size_t index, StepActivity& team);
  /// How many transfers of this step's mean size share the busiest link of `activity.farthest`,
  /// judging by a sample. If that transfer is `late`, it does not meet those of cores that had
  /// nothing to wait for.
  int count_link_sharers(const Problem& problem, const StepActivity& activity, bool late = false);
  /// The step of the core that has the most `link_sharers`, among a sample.
  StepActivity most_contended(const Problem& problem, std::size_t index);
  /// ... the most transfers.
  StepActivity busiest(const Problem& problem, std::size_t index);

 private:
  bool starts_early(const Problem& problem, int rank, std::size_t index);

  Schedule schedule_;
  Step step_;
};

}  // namespace tilecast::collectives
