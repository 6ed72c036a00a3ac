#include "collectives/planner/cost_model.hpp"

#include <algorithm>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/planner/fit.hpp"
#include "collectives/planner/multicast_cost.hpp"
#include "collectives/planner/saturating.hpp"
#include "collectives/planner/step_costs.hpp"
#include "collectives/schedule/pacing.hpp"

namespace tilecast::collectives {
namespace {

using collectives::accrue;
using mpb::Picoseconds;

constexpr auto buffered_hop = static_cast<Picoseconds>(steps_per_buffered_hop);

void accrue(Estimate& total, std::size_t count, const Estimate& each) {
  accrue(total.time, count, each.time);
  accrue(total.work, count, each.work);
}

class PlanCostModel {
 public:
  PlanCostModel(const Problem& problem, const BufferBudget& budget, const Schedule& schedule,
                const Shape& shape, const ScheduleProfile& profile)
      : chip_(problem.chip()),
        profile_(profile),
        pushes_(budget.pushes),
        puts_(budget.pushes && schedule.parameters.zero_copy == ZeroCopy::on),
        chunk_(std::min(schedule.parameters.chunk, shape.longest)),
        steps_(shape.steps),
        ticks_per_step_(chunk_ == 0 ? 1 : ceil_div(shape.longest, chunk_)),
        depth_(depth(problem, budget, schedule, shape)),
        holds_(shape.buffers_transients && pushes_ && problem.has_dma() && depth_ >= holding_depth),
        pass_bytes_(profile.unit == 0
                        ? profile.pass_bytes
                        : std::min(problem.bytes, profile.pass_bytes / profile.unit * chunk_)),
        step_costs_(problem, pass_bytes_, chunk_ * to_size(budget.lanes(shape)), budget,
                    schedule.protocol),
        scheduling_delay_(chip_.oversubscribed()
                              ? chip_.costs.context_switch * ceil_div(chip_.cores, chip_.processors)
                              : 0) {}

  [[nodiscard]] Estimate whole() const {
    Estimate all;
    if (profile_.overlaps) {
      all = profile_.buffers_chunks ? buffered_fill() : along_path();
      accrue(all, steps_ - std::min(steps_, profile_.steps),
             profile_.buffers_chunks ? buffered_step() : full_step());
    } else {
      accrue(all, std::max<std::size_t>(steps_ / profile_.steps, 1), along_path());
    }
    if (puts_) all.time += address_reads();
    if (may_shrink()) all.work = 0;
    return all;
  }

 private:
  /// A core reads the address of each peer that it puts to. A pipeline's are read together.
  [[nodiscard]] Picoseconds address_reads() const {
    Picoseconds total = 0;
    Picoseconds most = 0;
    for (const PathStep& step : profile_.path()) {
      if (step.sender.puts_out.count == 0) continue;
      const Picoseconds reads = step_costs_.cost(step.sender, {}, true).credit_poll;
      if (!step.same_peers) accrue(total, step.repeats, reads);
      most = std::max(most, reads);
    }
    return profile_.unit != 0 ? most : std::max(total, most);
  }

  /// True if shorter chunks may be less work: they may fit a cache, or leave a slot to spare.
  [[nodiscard]] bool may_shrink() const {
    return step_costs_.tick_spills() || (profile_.unit != 0 && step_costs_.pass_spills()) ||
           (profile_.buffers_chunks && spare_slots() <= 0);
  }

  /// With DMA a core sends one tick ahead, so each lane has three chunks in flight.
  [[nodiscard]] int spare_slots() const { return depth_ - 3; }

  /// True if the chunks that a core receives from its readers imply credits, so that it need not
  /// poll for them. A step of fewer `ticks` than the longest skips slots, and so needs more spare
  /// ones.
  [[nodiscard]] bool has_implicit_credit(const StepActivity& core, std::size_t ticks) const {
    return chip_.capabilities.dma_ports > 0 && core.exchanges && spare_slots() > 0 &&
           to_size(spare_slots()) + ticks > ticks_per_step_;
  }

  [[nodiscard]] Estimate along_path() const {
    Estimate estimate;
    Picoseconds root = 0;
    for (const PathStep& step : profile_.path()) {
      // The previous call's slots need credits too, so count as if it were the same call.
      const std::size_t steps = steps_ + step.index + step.repeats / 2;
      const bool reuses = steps >= ceil_div(to_size(depth_), ticks_per_step_);
      add(step, !reuses ? 0 : (step.same_peers ? std::max(depth_ - 1, 1) : 1), estimate);
      const auto [ticks, scale] = ticks_of(step.root.longest);
      accrue(root, step.repeats * ticks, step_costs_.cost(step.root, scale, ticks == 1).busy());
    }
    estimate.time = std::max(estimate.time, root);
    return estimate;
  }

  /// One step of a full pipeline.
  [[nodiscard]] Estimate full_step() const {
    const Scale scale{chunk_, profile_.unit};
    Estimate estimate{.time = shared_time(profile_.team, scale) + scheduling_delay_ / depth_};
    StepCost before;
    for (const StepActivity& core : profile_.busy_cores) {
      const StepCost cost = step_costs_.cost(core, scale, true);
      estimate.time = std::max({estimate.time, period(before, cost), period(cost, before)});
      // Cores that feed each other cannot run ahead of each other.
      if (core.exchanges) estimate.time = std::max(estimate.time, latency(cost, cost));
      estimate.work = std::max(estimate.work, cost.busy());
      before = cost;
    }
    return estimate;
  }

  /// A chunk that is held costs its receiver only the wait for its flag, as a put does. One step is
  /// a poor sample of that mix: on average half of the chunks are results, and where branches meet
  /// one in each step is combined and stored.
  [[nodiscard]] StepCost buffered_cost(StepActivity core) const {
    if (const std::int64_t count = core.receives.count; holds_ && count > 1) {
      const std::int64_t each = core.receives.bytes / count;
      const std::int64_t unread = (puts_ ? count : count / 2) - 1;
      core.reductions = {1, each};
      core.puts_in = {unread, unread * each};
    }
    return step_costs_.cost(core, {chunk_, profile_.unit}, true);
  }

  /// As `full_step`, if chunks are buffered. With no spare slot a core polls for credit in every
  /// step.
  [[nodiscard]] Estimate buffered_step() const {
    const int spare = spare_slots();
    Estimate estimate;
    for (const StepActivity& core : profile_.busy_cores) {
      const StepCost cost = buffered_cost(core);
      const Picoseconds poll = has_implicit_credit(core, 1) ? 0 : cost.credit_poll;
      const Picoseconds steps_per_hop = spare > 0 ? buffered_hop : 1;
      const Picoseconds hop = hop_of(core, cost);
      const Picoseconds step = std::max(cost.busy(), hop / steps_per_hop);
      // A poll holds up the chunk that is passing, and the links wait if that makes it late.
      const Picoseconds late = std::clamp<Picoseconds>(hop + poll - steps_per_hop * step, 0, poll);
      const int interval = std::max(spare, 1);
      estimate.time =
          std::max({estimate.time, cost.core + poll / interval, step + late / interval});
      estimate.work = std::max(estimate.work, cost.busy());
    }
    return estimate;
  }

  /// A chunk's time from such a core to one that is as busy.
  static Picoseconds hop_of(const StepActivity& core, const StepCost& cost) {
    return core.receives.count > 0 ? latency(cost, cost) : cost.all_sent;
  }

  /// While such a pipeline fills and drains, a step takes half a hop, or half a core's full work.
  [[nodiscard]] Estimate buffered_fill() const {
    Picoseconds hop = 0;
    for (const StepActivity& core : profile_.busy_cores) {
      const StepCost cost = buffered_cost(core);
      hop = std::max({hop, hop_of(core, cost), cost.core});
    }
    return {.time = times(profile_.steps + 1, hop / buffered_hop)};
  }

  [[nodiscard]] int depth(const Problem& problem, const BufferBudget& budget,
                          const Schedule& schedule, const Shape& shape) const {
    if (schedule.protocol == Protocol::rendezvous) return 1;
    if (shape.longest == 0 && !budget.posts_signals) return 1;
    if (schedule.protocol == Protocol::oc_bcast) return 2;
    // A put needs only a cell. An alltoall in place takes none.
    const auto only_puts = [](const PathStep& step) {
      return step.sender.puts_out.count == step.sender.sends.count;
    };
    if (puts_ && problem.op != Op::alltoall && std::ranges::all_of(profile_.path(), only_puts)) {
      return depth_of(problem, budget, shape, 0);
    }
    return depth_of(problem, budget, shape, std::min(schedule.parameters.chunk, shape.longest));
  }

  struct Ticks {
    std::size_t ticks = 1;
    Scale scale;
  };

  [[nodiscard]] Ticks ticks_of(std::size_t block) const {
    if (profile_.unit != 0) return {1, {chunk_, profile_.unit}};
    const std::size_t ticks = block <= chunk_ ? 1 : ceil_div(block, chunk_);
    // With DMA, a slot's set-up may cost far more than a chunk's lines.
    return {ticks, {1, ticks, chip_.capabilities.dma_ports > 0 ? chunk_ : 0}};
  }

  /// The sender polls its readers for credit once in `poll_interval` steps, or never if zero.
  void add(const PathStep& step, int poll_interval, Estimate& estimate) const {
    const auto [ticks, scale] = ticks_of(std::max(step.sender.longest, step.receiver.longest));
    StepCost sender = step_costs_.cost(step.sender, scale, ticks == 1);
    StepCost receiver = step_costs_.cost(step.receiver, scale, ticks == 1);
    if (step.same_peers && has_implicit_credit(step.sender, ticks)) {
      sender.credit_poll = receiver.credit_poll = 0;
    }
    // Only the last chunk is still to be received. With DMA, receiving is too quick to matter.
    if (step.staggered && chip_.capabilities.dma_ports == 0) {
      receiver.core = receiver.all_received = receiver.one_received;
    }
    const Picoseconds shared = shared_time(step.team, scale);
    Picoseconds polling = poll_interval == 0 ? 0 : sender.credit_poll / poll_interval;
    // While a pipeline fills, each send is the first to its peer. A core that pulls has heard from
    // its readers meanwhile.
    if (profile_.overlaps) polling = pushes_ && poll_interval != 0 ? sender.credit_poll : 0;
    // At depth 1 the first credit poll always fails, so charge two.
    if (depth_ == 1 && step.index > 0) polling *= 2;
    const Picoseconds busy =
        std::max({sender.core + polling, sender.network, receiver.busy(), shared});
    const Picoseconds trip =
        std::max(polling + latency(sender, receiver), busy) + scheduling_delay_;

    // Sends that depend on nothing run one step ahead of the receives.
    Picoseconds time = busy;
    if (!step.receiver.idle())
      time = step.waits || receiver.blocked > 0 ? trip : std::max(busy, trip / 2);
    // Senders whose results have long been ready can all be in flight at once.
    if (!step.waits && step.sender.forwards && !step.receiver.idle()) {
      time = std::max({receiver.busy(), sender.network, shared, trip / depth_});
    }
    const Picoseconds tick =
        std::max(period(sender, receiver), shared + scheduling_delay_ / depth_);
    // A stream of chunks that continues from the previous step hides about half of the latency.
    const bool goes_on = step.index > 0 && step.same_peers;
    if (goes_on && ticks > 1) time = std::min(time, (trip + tick) / 2);
    accrue(time, ticks - 1, tick);
    // A tree has many paths of this length, and the slowest counts. They differ more where each
    // line pays for its distance.
    if (!goes_on && step.sender.forwards)
      time += time / (chip_.capabilities.dma_ports > 0 ? 32 : 16);
    accrue(estimate.time, step.repeats, time);
    if (!profile_.overlaps) {
      accrue(estimate.work, step.repeats, times(ticks, std::max(sender.busy(), receiver.busy())));
    }
  }

  /// From the start of the sender's step to the end of the receiver's, for one chunk of each block.
  static Picoseconds latency(const StepCost& sender, const StepCost& receiver) {
    return std::max({sender.all_sent + receiver.one_received, sender.all_read,
                     std::max(sender.one_sent, receiver.blocked) + receiver.all_received});
  }

  /// The time for each chunk of a stream. A slot comes free only after a whole round trip.
  [[nodiscard]] Picoseconds period(const StepCost& sender, const StepCost& receiver) const {
    const Picoseconds round_trip = latency(sender, receiver) + sender.credit_poll;
    const int poll_interval = std::max(depth_ - 1, 1);
    return std::max({sender.core + sender.credit_poll / poll_interval, sender.network,
                     receiver.core + receiver.credit_poll / poll_interval, receiver.network,
                     round_trip / depth_,
                     receiver.blocked == 0 ? 0 : receiver.blocked + receiver.all_received});
  }

  /// What a whole team's step takes on the processors, or the links between caches, that it shares.
  [[nodiscard]] Picoseconds shared_time(const StepActivity& team, Scale scale) const {
    if (team.idle()) return 0;
    return std::max(step_costs_.cost(team, scale, true).core / chip_.processors,
                    step_costs_.between_caches(team, scale));
  }

  const mpb::Chip& chip_;
  const ScheduleProfile& profile_;
  bool pushes_;
  bool puts_;  ///< The transfers that the schedule marks as puts skip the slots.
  std::size_t chunk_;
  std::size_t steps_;
  std::size_t ticks_per_step_;
  int depth_;   ///< The chunks that each lane can have in flight.
  bool holds_;  ///< Transient chunks stay in their slots.
  std::size_t pass_bytes_;
  StepCostModel step_costs_;
  Picoseconds scheduling_delay_;  ///< Until every core has had a processor once.
};

}  // namespace

Estimate predict(const Problem& problem, const BufferBudget& budget, const Plan& plan,
                 const ScheduleProfile& profile) {
  if (profile.multicasts) return {.time = multicast_time(problem, budget, plan.schedule)};
  // If the profiler found no path, nothing is known, so the schedule must not win.
  if (profile.length == 0) return {longest_time, longest_time};
  Problem segment = problem;
  if (plan.segment_bytes != 0) segment.bytes = std::min(plan.segment_bytes, problem.bytes);
  const Shape shape = plan.schedule.shape(segment);
  BufferBudget used = budget;
  used.posts_signals = budget.posts(shape);
  const Estimate once = PlanCostModel(problem, used, plan.schedule, shape, profile).whole();
  if (segment.bytes == problem.bytes) return once;
  Estimate all;
  constexpr int parts = 16;  // The last segment may be short.
  accrue(all, problem.bytes / ceil_div<std::size_t>(segment.bytes, parts),
         {once.time / parts, once.work / parts});
  return all;
}

}  // namespace tilecast::collectives
