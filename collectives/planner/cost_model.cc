#include "collectives/planner/cost_model.hpp"

#include <algorithm>
#include <cstddef>

#include "collectives/algorithms/blocks.hpp"
#include "collectives/planner/fit.hpp"
#include "collectives/planner/prices.hpp"

namespace tilecast::collectives {
namespace {

using mpb::Picoseconds;

/// Adds `count` times `each`. Absurd sizes on absurd chips stop short of `forever`.
void accrue(Picoseconds& total, std::size_t count, Picoseconds each) {
  constexpr Picoseconds ceiling = forever / 2;
  Picoseconds product = 0;
  const bool overflows = __builtin_mul_overflow(count, each, &product);
  total = overflows || product > ceiling - total ? ceiling : total + product;
}

class Model {
 public:
  Model(const Problem& problem, const Room& room, const Schedule& schedule, const Shape& shape,
        const Profile& profile)
      : chip_(*problem.group->chip),
        profile_(profile),
        chunk_(std::min(schedule.parameters.chunk, shape.longest)),
        depth_(depth(problem, room, schedule, shape)),
        prices_(problem, room, schedule.protocol, depth_),
        turn_(chip_.processors < chip_.cores
                  ? chip_.costs.context_switch * ceil_div(chip_.cores, chip_.processors)
                  : 0) {}

  void add(const Stage& stage, Estimate& estimate) const {
    const std::size_t longest = std::max(stage.sender.longest, stage.receiver.longest);
    const std::size_t ticks = profile_.unit != 0 || longest == 0 ? 1 : ceil_div(longest, chunk_);
    const Scale scale = profile_.unit != 0 ? Scale{chunk_, profile_.unit} : Scale{1, ticks};
    const Effort sender = prices_.effort(stage.sender, scale, ticks == 1);
    const Effort receiver = prices_.effort(stage.receiver, scale, ticks == 1);
    const Picoseconds shared = shared_work(stage.team, scale);
    const Picoseconds busy = std::max({sender.busy(), receiver.busy(), shared});
    const Picoseconds latency = std::max(
        {sender.all_sent + receiver.one_taken, sender.one_sent + receiver.all_taken, busy});

    // Sends that depend on nothing run one step ahead of the receives.
    Picoseconds time = stage.receiver.idle() ? busy
                       : stage.waits         ? latency + turn_
                                             : std::max(busy, (latency + turn_) / 2);
    accrue(time, ticks - 1,
           std::max(period(sender, receiver), shared + turn_ / std::max(depth_, 1)));
    accrue(estimate.time, stage.repeats, time);
    if (profile_.unit == 0) accrue(estimate.work, stage.repeats * ticks, busy);
  }

  /// The steps that a pipeline runs beyond those of its first chunk.
  void add_full_steps(std::size_t steps, Estimate& estimate) const {
    const Scale scale{chunk_, profile_.unit};
    Picoseconds slowest = shared_work(profile_.team, scale) + turn_ / std::max(depth_, 1);
    Picoseconds busiest = 0;
    for (const Activity& worker : profile_.workers) {
      const Effort effort = prices_.effort(worker, scale, true);
      slowest = std::max(slowest, period(effort, effort));
      busiest = std::max(busiest, effort.busy());
    }
    const auto window = static_cast<Picoseconds>(profile_.window);
    accrue(estimate.time, steps, slowest / window);
    accrue(estimate.work, steps, busiest / window);
  }

 private:
  static int depth(const Problem& problem, const Room& room, const Schedule& schedule,
                   const Shape& shape) {
    if (schedule.protocol == Protocol::rendezvous) return 1;
    if (schedule.protocol == Protocol::notified) return 2;
    return depth_of(problem, room, shape, std::min(schedule.parameters.chunk, shape.longest));
  }

  /// The time for each chunk of a stream. A slot comes free only after a whole round trip.
  [[nodiscard]] Picoseconds period(const Effort& sender, const Effort& receiver) const {
    const Picoseconds round_trip = sender.one_sent + receiver.one_taken + sender.reclaiming;
    return std::max({sender.busy() + sender.reclaiming / std::max(depth_ - 1, 1),
                     receiver.busy() + receiver.reclaiming / std::max(depth_ - 1, 1),
                     round_trip / std::max(depth_, 1)});
  }

  /// Each processor's share of what a team does, if its cores take turns.
  [[nodiscard]] Picoseconds shared_work(const Activity& team, Scale scale) const {
    return team.idle() ? 0 : prices_.effort(team, scale, true).core / chip_.processors;
  }

  const mpb::Chip& chip_;
  const Profile& profile_;
  std::size_t chunk_;
  int depth_;
  Prices prices_;
  Picoseconds turn_;  ///< Until every core has had a processor once.
};

}  // namespace

Estimate predict(const Problem& problem, const Room& room, const Plan& plan,
                 const Profile& profile) {
  Problem segment = problem;
  if (plan.segment_bytes != 0) segment.bytes = plan.segment_bytes;
  const Shape shape = plan.schedule.shape(segment, plan.schedule.parameters);
  const Model model(problem, room, plan.schedule, shape, profile);

  Estimate once;
  for (const Stage& stage : profile.stages()) model.add(stage, once);
  if (shape.steps > profile.steps) model.add_full_steps(shape.steps - profile.steps, once);

  const std::size_t segments = plan.segment_bytes == 0 ? 1 : ceil_div(problem.bytes, segment.bytes);
  Estimate all;
  accrue(all.time, segments, once.time);
  accrue(all.work, segments, once.work);
  return all;
}

}  // namespace tilecast::collectives
