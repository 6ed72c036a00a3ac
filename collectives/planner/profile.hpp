// What a schedule does, boiled down to a few dozen steps of a few cores, so that it can be priced
// for any chunk. However large the team, only so many steps are ever computed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "collectives/schedule.hpp"

namespace tilecast::collectives {

/// Some transfers, summed.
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
  mpb::Link link = mpb::Link::any;
  std::size_t step = 0;
};

/// What a core does in a step, or the sum of several such.
struct Activity {
  Traffic offers;  ///< The distinct blocks among the sends.
  Traffic sends;
  Traffic takes;
  Traffic copies;           ///< From its own private memory.
  Traffic folds;            ///< The takes and copies that combine.
  Traffic stores;           ///< Those whose result stays, and is not just passed on.
  std::size_t longest = 0;  ///< Of all these blocks.
  bool forwards = false;    ///< It sends what it received earlier.
  Flow farthest;
  int link_sharers = 1;  ///< The transfers on the busiest link of `farthest`.

  [[nodiscard]] bool idle() const { return sends.count + takes.count + copies.count == 0; }
};

/// One step of the path that the data takes from the first core to the last.
struct Stage {
  Activity sender;
  Activity receiver;
  Activity team;  ///< All cores together.
  std::size_t step = 0;
  std::size_t repeats = 1;  ///< How many steps it stands for.
  bool waits = false;       ///< It cannot begin until the stage before it is over.
};

struct Profile {
  static constexpr std::size_t most_stages = 34;
  static constexpr std::size_t most_workers = 4;

  /// The path. Of a pipelined schedule, it is the path of one chunk, of `unit` bytes.
  std::array<Stage, most_stages> path;
  std::size_t length = 0;
  std::size_t steps = 0;
  std::size_t unit = 0;  ///< Zero if the schedule is not pipelined.

  /// What some cores of a full pipeline do in `window` steps, and what all do together.
  std::array<Activity, most_workers> workers;
  Activity team;
  std::size_t window = 1;

  [[nodiscard]] std::span<const Stage> stages() const { return {path.data(), length}; }
};

class Profiler {
 public:
  /// Follows the path. Each core still counts as having the chip to itself.
  void read(const Problem& problem, const Plan& plan, bool pipelined);
  /// Adds who else wants the same links or processors, which takes many more steps to find out.
  void read_contention();

  [[nodiscard]] const Profile& profile() const { return profile_; }

 private:
  enum class Towards : std::uint8_t { start, end };

  void compute(const Problem& problem, int rank, std::size_t index);
  void add_step(const Problem& problem, int rank, std::size_t index, Activity& activity,
                std::int64_t weight = 1);
  std::size_t first_send_of_root();
  void follow(std::size_t first, std::size_t end, Towards towards);
  bool read_stage(int& rank, Towards towards, Stage& stage);
  void read_workers();
  int count_link_sharers(const Problem& problem, const Flow& flow);
  void add_team(const Problem& problem, std::size_t index, Activity& team);

  Schedule schedule_;
  Problem short_;  ///< The problem whose path is followed.
  Problem long_;   ///< One that fills the pipeline.
  std::size_t full_at_ = 0;
  std::size_t stride_ = 1;
  Profile profile_;
  Step step_;
};

}  // namespace tilecast::collectives
