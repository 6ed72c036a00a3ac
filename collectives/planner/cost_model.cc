#include "collectives/planner/cost_model.hpp"

#include <algorithm>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/planner/fit.hpp"
#include "collectives/planner/saturating.hpp"
#include "collectives/planner/step_costs.hpp"

namespace tilecast::collectives {
namespace {

using collectives::accrue;
using mpb::Picoseconds;

constexpr auto resting_hop = static_cast<Picoseconds>(steps_per_resting_hop);

void accrue(Estimate& total, std::size_t count, const Estimate& each) {
  accrue(total.time, count, each.time);
  accrue(total.work, count, each.work);
}

class Model {
 public:
  Model(const Problem& problem, const BufferBudget& budget, const Schedule& schedule,
        const Shape& shape, const Profile& profile)
      : chip_(*problem.group->chip),
        profile_(profile),
        chunk_(std::min(schedule.parameters.chunk, shape.longest)),
        steps_(shape.steps),
        ticks_per_step_(chunk_ == 0 ? 1 : ceil_div(shape.longest, chunk_)),
        depth_(depth(problem, budget, schedule, shape)),
        pass_bytes_(profile.unit == 0
                        ? profile.pass_bytes
                        : std::min(problem.bytes, profile.pass_bytes / profile.unit * chunk_)),
        prices_(problem, pass_bytes_, chunk_ * to_size(budget.lanes(shape)), budget,
                schedule.protocol),
        turn_(chip_.crowded() ? chip_.costs.context_switch * ceil_div(chip_.cores, chip_.processors)
                              : 0) {}

  [[nodiscard]] Estimate whole() const {
    Estimate all;
    if (profile_.overlaps) {
      all = profile_.rests ? resting_fill() : path();
      accrue(all, steps_ - std::min(steps_, profile_.steps),
             profile_.rests ? resting_step() : full_step());
    } else {
      accrue(all, std::max<std::size_t>(steps_ / profile_.steps, 1), path());
    }
    if (may_shrink()) all.work = 0;
    return all;
  }

 private:
  /// True if shorter chunks may be less work: they may fit a cache, or leave a slot to spare.
  [[nodiscard]] bool may_shrink() const {
    return prices_.tick_spills() || (profile_.unit != 0 && prices_.pass_spills()) ||
           (profile_.rests && spare_slots() <= 0);
  }

  /// With DMA a core sends a tick ahead, and so has three chunks of each lane under way.
  [[nodiscard]] int spare_slots() const { return depth_ - 3; }

  /// True if what its readers send back shows a core that their slots are free, so that it need not
  /// ask. A step of fewer `ticks` than the longest skips slots.
  [[nodiscard]] bool is_told(const Activity& core, std::size_t ticks) const {
    return chip_.capabilities.dma_ports > 0 && core.exchanges && spare_slots() > 0 &&
           to_size(spare_slots()) + ticks > ticks_per_step_;
  }

  [[nodiscard]] Estimate path() const {
    Estimate estimate;
    Picoseconds root = 0;
    for (const Stage& stage : profile_.stages()) {
      // The slots of the call before are not known to be free either.
      const std::size_t steps = steps_ + stage.step + stage.repeats / 2;
      const bool reuses = steps >= ceil_div(to_size(depth_), ticks_per_step_);
      add(stage, !reuses ? 0 : (stage.same_peers ? std::max(depth_ - 1, 1) : 1), estimate);
      const auto [ticks, scale] = cut(stage.root.longest);
      accrue(root, stage.repeats * ticks, prices_.effort(stage.root, scale, ticks == 1).busy());
    }
    estimate.time = std::max(estimate.time, root);
    return estimate;
  }

  /// One step of a full pipeline.
  [[nodiscard]] Estimate full_step() const {
    const Scale scale{chunk_, profile_.unit};
    Estimate estimate{.time = crowd(profile_.team, scale) + turn_ / depth_};
    Effort before;
    for (const Activity& worker : profile_.workers) {
      const Effort effort = prices_.effort(worker, scale, true);
      estimate.time = std::max({estimate.time, period(before, effort), period(effort, before)});
      // Cores that feed each other cannot run ahead of each other.
      if (worker.exchanges) estimate.time = std::max(estimate.time, latency(effort, effort));
      estimate.work = std::max(estimate.work, effort.busy());
      before = effort;
    }
    return estimate;
  }

  /// The same if chunks rest. With no slot to spare a core asks its readers in every step.
  [[nodiscard]] Estimate resting_step() const {
    const int spare = spare_slots();
    Estimate estimate;
    for (const Activity& worker : profile_.workers) {
      const Effort effort = prices_.effort(worker, {chunk_, profile_.unit}, true);
      const Picoseconds asking = is_told(worker, 1) ? 0 : effort.reclaiming / std::max(spare, 1);
      const Picoseconds hop = latency(effort, effort) / (spare > 0 ? resting_hop : 1);
      estimate.time = std::max({estimate.time, effort.core + asking, effort.network, hop});
      estimate.work = std::max(estimate.work, effort.busy());
    }
    return estimate;
  }

  /// While such a pipeline fills and drains, a step takes half a hop, or half a core's full work.
  [[nodiscard]] Estimate resting_fill() const {
    Picoseconds hop = 0;
    for (const Activity& worker : profile_.workers) {
      const Effort effort = prices_.effort(worker, {chunk_, profile_.unit}, true);
      hop = std::max({hop, latency(effort, effort), effort.core});
    }
    return {.time = times(profile_.steps + 1, hop / resting_hop)};
  }

  static int depth(const Problem& problem, const BufferBudget& budget, const Schedule& schedule,
                   const Shape& shape) {
    if (schedule.protocol == Protocol::rendezvous || shape.longest == 0) return 1;
    if (schedule.protocol == Protocol::oc_bcast) return 2;
    return depth_of(problem, budget, shape, std::min(schedule.parameters.chunk, shape.longest));
  }

  struct Cut {
    std::size_t ticks = 1;
    Scale scale;
  };

  [[nodiscard]] Cut cut(std::size_t block) const {
    if (profile_.unit != 0) return {1, {chunk_, profile_.unit}};
    const std::size_t ticks = block <= chunk_ ? 1 : ceil_div(block, chunk_);
    return {ticks, {1, ticks}};
  }

  /// The sender asks its readers for their progress once in `patience` steps, or never if zero.
  void add(const Stage& stage, int patience, Estimate& estimate) const {
    const auto [ticks, scale] = cut(std::max(stage.sender.longest, stage.receiver.longest));
    Effort sender = prices_.effort(stage.sender, scale, ticks == 1);
    Effort receiver = prices_.effort(stage.receiver, scale, ticks == 1);
    if (stage.same_peers && is_told(stage.sender, ticks)) {
      sender.reclaiming = receiver.reclaiming = 0;
    }
    // With DMA, taking is too quick for that to matter.
    if (stage.staggered && chip_.capabilities.dma_ports == 0) {
      receiver.core = receiver.all_taken = receiver.one_taken;
    }
    const Picoseconds shared = crowd(stage.team, scale);
    Picoseconds asking = patience == 0 || profile_.overlaps ? 0 : sender.reclaiming / patience;
    // With one slot for each lane, the first answer is no.
    if (depth_ == 1 && stage.step > 0) asking *= 2;
    const Picoseconds busy =
        std::max({sender.core + asking, sender.network, receiver.busy(), shared});
    const Picoseconds trip = std::max(asking + latency(sender, receiver), busy) + turn_;

    // Sends that depend on nothing run one step ahead of the receives.
    Picoseconds time = busy;
    if (!stage.receiver.idle())
      time = stage.waits || receiver.blocked > 0 ? trip : std::max(busy, trip / 2);
    // Cores that have long been ready, each with its own result, can all be under way at once.
    if (!stage.waits && stage.sender.forwards && !stage.receiver.idle()) {
      time = std::max({receiver.busy(), sender.network, shared, trip / depth_});
    }
    const Picoseconds tick = std::max(period(sender, receiver), shared + turn_ / depth_);
    // A stream that goes on from the step before hides about half of the latency.
    const bool goes_on = stage.step > 0 && stage.same_peers;
    if (goes_on && ticks > 1) time = std::min(time, (trip + tick) / 2);
    accrue(time, ticks - 1, tick);
    // A tree has many paths of this length, and the slowest counts. They differ more where each
    // line pays for its distance.
    if (!goes_on && stage.sender.forwards)
      time += time / (chip_.capabilities.dma_ports > 0 ? 32 : 16);
    accrue(estimate.time, stage.repeats, time);
    if (!profile_.overlaps) {
      accrue(estimate.work, stage.repeats, times(ticks, std::max(sender.busy(), receiver.busy())));
    }
  }

  /// From the start of the sender's step to the end of the receiver's, for one chunk of each block.
  static Picoseconds latency(const Effort& sender, const Effort& receiver) {
    return std::max({sender.all_sent + receiver.one_taken, sender.all_read,
                     std::max(sender.one_sent, receiver.blocked) + receiver.all_taken});
  }

  /// The time for each chunk of a stream. A slot comes free only after a whole round trip.
  [[nodiscard]] Picoseconds period(const Effort& sender, const Effort& receiver) const {
    const Picoseconds round_trip = latency(sender, receiver) + sender.reclaiming;
    const int patience = std::max(depth_ - 1, 1);
    return std::max({sender.core + sender.reclaiming / patience, sender.network,
                     receiver.core + receiver.reclaiming / patience, receiver.network,
                     round_trip / depth_,
                     receiver.blocked == 0 ? 0 : receiver.blocked + receiver.all_taken});
  }

  /// What a whole team's step takes on the processors, or the links between caches, that it shares.
  [[nodiscard]] Picoseconds crowd(const Activity& team, Scale scale) const {
    if (team.idle()) return 0;
    return std::max(prices_.effort(team, scale, true).core / chip_.processors,
                    prices_.between_caches(team, scale));
  }

  const mpb::Chip& chip_;
  const Profile& profile_;
  std::size_t chunk_;
  std::size_t steps_;
  std::size_t ticks_per_step_;
  int depth_;  ///< The chunks that each lane can have under way.
  std::size_t pass_bytes_;
  Prices prices_;
  Picoseconds turn_;  ///< Until every core has had a processor once.
};

}  // namespace

Estimate predict(const Problem& problem, const BufferBudget& budget, const Plan& plan,
                 const Profile& profile) {
  // A path that nobody saw is no reason to prefer a schedule.
  if (profile.length == 0) return {longest_time, longest_time};
  Problem segment = problem;
  if (plan.segment_bytes != 0) segment.bytes = std::min(plan.segment_bytes, problem.bytes);
  const Shape shape = plan.schedule.shape(segment);
  const Estimate once = Model(problem, budget, plan.schedule, shape, profile).whole();
  if (segment.bytes == problem.bytes) return once;
  Estimate all;
  constexpr int parts = 16;  // The last segment may be short.
  accrue(all, problem.bytes / ceil_div<std::size_t>(segment.bytes, parts),
         {once.time / parts, once.work / parts});
  return all;
}

}  // namespace tilecast::collectives
