// Samples a schedule: a few dozen steps of a few cores, from which the cost model can predict its
// time for any chunk. The number of steps that are computed does not grow with the team.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "collectives/planner/activity.hpp"
#include "collectives/schedule/algorithm.hpp"
#include "collectives/schedule/schedule.hpp"

namespace tilecast::collectives {

/// One step of the critical path, which the data takes from the first core to the last.
struct PathStep {
  StepActivity sender;
  StepActivity receiver;
  StepActivity root;        ///< The root may have more to do than the path shows.
  StepActivity team;        ///< All cores together, where that matters.
  std::size_t index = 0;    ///< In the schedule.
  std::size_t repeats = 1;  ///< How many steps it stands for.
  bool waits = true;        ///< It cannot begin until the one before it is over.
  bool staggered = false;   ///< The receiver's other chunks come from leaves, and so come early.
  bool same_peers = true;   ///< Its sender served the same cores in the step before.
};

/// A pipelined schedule makes passes, each with one chunk of every block. Its path is that of one
/// pass. Either the passes follow each other, or each begins before the last is over.
struct ScheduleProfile {
  static constexpr std::size_t most_steps = 34;

  std::array<PathStep, most_steps> path_steps;
  std::size_t length = 0;
  std::size_t steps = 0;       ///< The schedule's steps that the path stands for.
  std::size_t pass_bytes = 0;  ///< The `Problem::bytes` of the path.
  std::size_t unit = 0;        ///< The chunk that was read; zero if the schedule is not pipelined.

  bool multicasts = false;  ///< If so, nothing else is filled in.

  /// If passes overlap, `busy_cores` and `team` hold one step of the full pipeline.
  bool overlaps = false;
  bool buffers_chunks = false;  ///< Each core holds a chunk for a step, so sends can run ahead.
  std::array<StepActivity, 6> busy_cores;  ///< The last has the most contended link.
  StepActivity team;

  [[nodiscard]] std::span<const PathStep> path() const { return {path_steps.data(), length}; }
};

class ScheduleProfiler {
 public:
  /// Follows the path. Each core still counts as having the chip to itself. `longest` is the
  /// schedule's longest block before it is cut into chunks.
  void read(const Problem& problem, const Plan& plan, const Algorithm& algorithm,
            std::size_t longest);
  /// Adds the contention for links and processors, which takes many more steps to compute.
  void read_contention();

  [[nodiscard]] const ScheduleProfile& profile() const { return profile_; }

 private:
  enum class Towards : std::uint8_t { start, end };

  std::span<PathStep> path() { return {profile_.path_steps.data(), profile_.length}; }
  std::size_t first_send_of_root();
  void follow(std::size_t first, std::size_t end, Towards towards);
  bool read_path_step(int& rank, Towards towards, PathStep& step);
  int busier_source(PathStep& step);
  [[nodiscard]] int busiest_rank(int known, int also_known) const;
  void read_busy_cores();
  void read_path_contention();
  void read_pipeline_contention();

  Problem one_pass_;
  Problem many_passes_;  ///< Enough to fill the pipeline.
  std::size_t stride_ = 1;
  ScheduleProfile profile_;
  StepReader reader_;
};

}  // namespace tilecast::collectives
