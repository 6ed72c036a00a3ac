#include "collectives/planner/dry/estimate.hpp"

#include <algorithm>
#include <cstdint>

#include "collectives/patterns/blocks.hpp"
#include "collectives/planner/chunk_sizes.hpp"
#include "collectives/planner/fit.hpp"
#include "collectives/planner/saturating.hpp"

namespace tilecast::collectives {
namespace {

using mpb::Picoseconds;

/// The chunks that the dry runs for one plan are to send.
constexpr std::uint64_t most_chunks = 5000;

/// What all cores together send, judging by a sample.
struct Volume {
  std::uint64_t passes = 1;  ///< The chunks of the longest block.
  std::uint64_t chunks = 0;
  bool dense = false;  ///< Most cores are busy in most steps, even with one pass.
};

[[gnu::noinline]] Volume volume_of(const Problem& problem, const Plan& plan) {
  constexpr std::size_t samples = 48;
  Schedule uncut = plan.schedule;
  uncut.parameters.chunk = 0;
  const Shape shape = uncut.shape(problem);
  const std::size_t chunk = std::max<std::size_t>(plan.schedule.parameters.chunk, 1);
  std::uint64_t chunks = 0;
  std::size_t busy = 0;
  Step step;
  for (std::size_t i = 0; i < samples && shape.steps > 0; ++i) {
    constexpr std::size_t prime = 7919;
    uncut.step(problem, static_cast<int>((i + 1) * prime % to_size(problem.size())),
               i * shape.steps / samples, step);
    for (const Send& send : step.sends()) {
      chunks += std::max<std::size_t>(ceil_div(send.block.bytes, chunk), 1);
    }
    busy += step.sends().empty() ? 0 : 1;
  }
  const std::uint64_t ranks = to_size(problem.size());
  // A sample may miss a tree's few transfers. But each core's share must leave it or reach it.
  const std::uint64_t least =
      (ranks - 1) * ceil_div(problem.bytes, chunk) * (problem.op == Op::allreduce ? 2 : 1);
  return {.passes = std::max<std::size_t>(ceil_div(shape.longest, chunk), 1),
          .chunks = std::max(chunks * ranks * shape.steps / samples, least),
          .dense = 4 * busy >= samples};
}

/// Each further pass takes as long as those between a call of `passes` and one of half as many.
DryOutcome from_fewer_passes(const Problem& problem, const BufferBudget& budget, const Plan& plan,
                             const Volume& volume, std::uint64_t passes, DryOptions options) {
  const std::uint64_t longest = uncut_shape(problem, plan).longest;
  const auto run = [&](std::uint64_t count) -> DryOutcome {
    Problem shorter = problem;
    const std::uint64_t elements = problem.bytes / problem.element_bytes;
    shorter.bytes =
        problem.element_bytes *
        static_cast<std::size_t>(elements * count * plan.schedule.parameters.chunk / longest);
    Plan same = plan;
    if (shorter.bytes == 0 || !fit(same, shorter, budget)) return {};
    const DryOutcome outcome = dry_run(shorter, budget, plan, options);
    options.most_effort -= std::min(options.most_effort, outcome.effort);
    return outcome;
  };
  const DryOutcome half = run(passes / 2);
  if (!half.complete || half.time > options.limit) return half;
  DryOutcome outcome = run(passes);
  outcome.effort += half.effort;
  const Picoseconds each = std::max<Picoseconds>(outcome.time - half.time, 0) /
                           static_cast<Picoseconds>(passes - passes / 2);
  if (outcome.complete) accrue(outcome.time, volume.passes - passes, each);
  return outcome;
}

/// Several windows, because the phases of a schedule differ.
DryOutcome from_fewer_steps(const Problem& problem, const BufferBudget& budget, const Plan& plan,
                            const Volume& volume, DryOptions options) {
  const std::size_t steps = plan.schedule.shape(problem).steps;
  const auto taken = static_cast<std::size_t>(steps * most_chunks / volume.chunks);
  if (taken < 2) return {};
  const std::size_t count = taken < 8 ? 2 : std::clamp<std::size_t>(taken / 16, 1, 3) * 2;
  options.windows = {count, taken / count};
  const auto run = static_cast<Picoseconds>(count * options.windows.length);
  options.limit = times(run, options.limit / static_cast<Picoseconds>(steps) + 1);
  DryOutcome outcome = dry_run(problem, budget, plan, options);
  outcome.time = times(steps, outcome.time / run);
  return outcome;
}

}  // namespace

std::uint64_t chunks_of(const Problem& problem, const Plan& plan) {
  return volume_of(problem, plan).chunks;
}

bool is_extrapolated(const Problem& problem, const Plan& plan) {
  return chunks_of(problem, plan) > most_chunks;
}

DryOutcome dry_estimate(const Problem& problem, const BufferBudget& budget, const Plan& plan,
                        Picoseconds limit, std::size_t most_effort) {
  const Volume volume = volume_of(problem, plan);
  if (volume.chunks <= most_chunks) return dry_run(problem, budget, plan, {limit, most_effort});
  const DryOptions options{limit, most_effort, problem.bytes};
  const std::uint64_t passes = volume.passes * (most_chunks * 2 / 3) / volume.chunks;
  // In a schedule of few steps, each may differ from the others.
  const bool has_many_steps = volume.dense && uncut_shape(problem, plan).steps >= 24;
  if (passes >= (has_many_steps ? 8 : 4)) {
    return from_fewer_passes(problem, budget, plan, volume, passes, options);
  }
  return volume.dense ? from_fewer_steps(problem, budget, plan, volume, options) : DryOutcome{};
}

}  // namespace tilecast::collectives
