// Recursive multiplying: in a stage with factor F, groups of F cores all send to each other, so a
// few wide stages replace many pairwise ones. Core counts that do not factor well collapse onto
// fewer cores first, or merge their extra cores into the first and last stages. The notation is in
// recursive_multiplying_stages.hpp. Recursive doubling is the case in which every factor is 2.
// Ruefenacht, Bull, Booth: Generalisation of recursive doubling for AllReduce, EuroMPI 2016.
// A stage costs one latency and F - 1 messages of n bytes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "collectives/algorithms/recursive_multiplying_fold.hpp"
#include "collectives/algorithms/recursive_multiplying_search.hpp"
#include "collectives/algorithms/recursive_multiplying_stages.hpp"
#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::recursive_multiplying {

/// With DMA, a stage's result does not replace the block that is still being sent.
inline RotatingScratch scratch(const Problem& problem) { return {problem, problem.bytes, 2}; }

/// One core's step. Of the cores that remain after the collapse, the first R are the extras. The
/// others are the workers, numbered from 0.
class StageStep {
 public:
  StageStep(const Problem& problem, const Stages& stages, int rank, Step& step)
      : problem_(problem), stages_(stages), vector_(whole(problem)), rank_(rank), step_(step) {}

  /// Runs of B fold onto their last rank.
  void collapse() {
    if (rank_ >= stages_.collapsed) return;
    const int ahead = stages_.run - 1 - rank_ % stages_.run;
    if (ahead > 0) return step_.send({rank_ + ahead, {.in = ahead - 1}}, vector_.input());
    for (int behind = 1; behind < stages_.run; ++behind) {
      step_.prepend({rank_ - behind, {.in = behind - 1}}, behind == 1 ? vector_.input() : before(0),
                    before(0));
    }
  }

  void expand() {
    if (rank_ >= stages_.collapsed) return;
    const int ahead = stages_.run - 1 - rank_ % stages_.run;
    if (ahead > 0) return step_.receive({rank_ + ahead}, vector_.output());
    for (int behind = 1; behind < stages_.run; ++behind) {
      step_.send({rank_ - behind}, vector_.output());
    }
  }

  void multiply(int stage) {
    const int id = rank_ < stages_.collapsed ? rank_ / stages_.run : rank_ - idle_cores(stages_);
    const Block own = stage == 0 && rank_ >= stages_.collapsed ? vector_.input() : before(stage);
    if (id >= stages_.merged) return exchange(stage, id - stages_.merged, own);
    if (stage == 0) merge(id, own);
    if (stage == factor_count(stages_) - 1) inverse_merge(stage, id);
  }

  [[nodiscard]] bool is_idle() const {
    return rank_ < stages_.collapsed && rank_ % stages_.run != stages_.run - 1;
  }

 private:
  void exchange(int stage, int w, const Block& own) {
    const int f = factor(stages_, stage);
    const int s = stride_at(stages_, stage);
    const int place = w / s % f;
    const auto peer = [&](int other) { return worker(w + (other - place) * s); };
    for (int i = 1; i < f; ++i) step_.send({peer((place + i) % f), {.in = i - 1}}, own);
    if (stage == factor_count(stages_) - 1) {
      for (int extra = w % s; extra < stages_.merged; extra += s) {
        step_.send({rank_of(extra), {.in = place}}, own);
      }
    }

    const int groups = groups_at(stages_, stage);
    const int extras = stage == 0 ? ceil_div(std::max(stages_.merged - w / f, 0), groups) : 0;
    const auto from = [&](int position) -> Endpoint {
      if (position < extras) return {rank_of(w / f + position * groups), {.in = f - 1 + position}};
      return {peer(position - extras), {.in = wrap(place + extras - position, f) - 1}};
    };
    GroupFold(step_, blocks(stage, own), extras + place, from).run(extras + f);
  }

  /// Extra r sends to all of the first stage's group r mod G.
  void merge(int extra, const Block& own) {
    const int f = factor(stages_, 0);
    const int groups = groups_at(stages_, 0);
    for (int i = 0; i < f; ++i) {
      step_.send({worker(extra % groups * f + i), {.in = f - 1 + extra / groups}}, own);
    }
  }

  /// Extra r receives from all of the last stage's group r mod G, and combines in the same order.
  void inverse_merge(int stage, int extra) {
    const int groups = groups_at(stages_, stage);
    const auto from = [&](int i) {
      return Endpoint{worker(extra % groups + i * groups), {.in = i}};
    };
    GroupFold(step_, blocks(stage, {}), no_own_operand, from).run(factor(stages_, stage));
  }

  [[nodiscard]] FoldBlocks blocks(int stage, const Block& own) const {
    const Block result = before(stage + 1);
    const bool may_coincide = own.buffer != Buffer::scratch && result.buffer != Buffer::scratch;
    return {.own = own,
            .result = result,
            .above_own = may_coincide ? vector_.in(Buffer::scratch) : result,
            .other_half = scratch(problem_).after(vector_)};
  }

  /// Where the partial result is when a stage begins.
  [[nodiscard]] Block before(int stage) const {
    if (!problem_.has_dma() || stage == factor_count(stages_)) return vector_.output();
    return scratch(problem_).buffer(to_size(stage), vector_);
  }

  [[nodiscard]] int rank_of(int id) const {
    const int idle = idle_cores(stages_);
    return id + idle < stages_.collapsed ? (id + 1) * stages_.run - 1 : id + idle;
  }
  [[nodiscard]] int worker(int w) const { return rank_of(w + stages_.merged); }

  const Problem& problem_;
  const Stages& stages_;
  ByteRange vector_;
  int rank_;
  Step& step_;
};

inline Stages chosen_stages(const Problem& /*problem*/, const Parameters& parameters) {
  return unpack(parameters.values);
}

template <auto stages_of>
Shape shape(const Problem& problem, const Parameters& parameters) {
  const Stages stages = stages_of(problem, parameters);
  const int count = factor_count(stages);
  int widest = 0;
  bool aligned = stages.collapsed == 0 && stages.merged == 0;
  for (int stage = 0; stage < count; ++stage) {
    widest = std::max(widest, most_arrivals(stages, stage));
    aligned = aligned && (factor(stages, stage) == 2 || factor(stages, stage) == 4);
  }
  // One extra, at the head of the first group, stays in rank order.
  const Order in_order = aligned ? Order::fixed : Order::by_rank;
  const std::size_t steps = to_size(count + (stages.collapsed > 0 ? 2 : 0));
  const bool stores = widest > 1 || (problem.has_dma() && steps > 1);
  return {
      .steps = steps,
      .longest = problem.bytes,
      .in_lanes = std::max(widest, stages.run - 1),
      .scratch_bytes = (stores ? scratch(problem).bytes() : 0) + (widest > 2 ? problem.bytes : 0),
      .order = stages.merged <= 1 ? in_order : Order::any};
}

template <auto stages_of>
void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
          Step& step) {
  const Stages stages = stages_of(problem, parameters);
  StageStep core(problem, stages, rank, step);
  const int count = factor_count(stages);
  const int stage = static_cast<int>(index) - (stages.collapsed > 0 ? 1 : 0);
  if (stage == count) return core.expand();
  if (core.is_idle()) step.idle_until(to_size(count) + 1);
  if (stage < 0) return core.collapse();
  if (!core.is_idle()) core.multiply(stage);
}

/// The search's model is coarse, so it also runs with latencies above and below the chip's.
inline void add_candidates(const Problem& problem, const BufferBudget& budget,
                           Candidates& candidates) {
  if (is_set(candidates.given().values)) return;
  const MessageCosts costs = message_costs(problem, problem.bytes);
  const StageLimits limits{.arrivals = budget.pushes ? static_cast<int>(budget.cells) : max_fan,
                           .in_order = problem.order != Order::any};
  for (const int quarters : {4, 2, 8, 1, 16}) {
    const StageCosts model{costs.latency * quarters / 4, costs.send + costs.receive};
    candidates.add(pack(best_stages(problem.size(), model, limits)));
  }
  candidates.add(pack(doubling_stages(problem.size())));
}

inline base::Text why_unsupported(const Problem& problem, const Parameters& given) {
  if (problem.size() > most_staged_cores) {
    return base::Text("serves at most ", most_staged_cores, " cores, not ", problem.size());
  }
  const Stages stages = unpack(given.values);
  if (stages == Stages{} || cores_served(stages) == problem.size()) return base::Text();
  return base::Text("with the stages ", print_stages(stages), " is for ", cores_served(stages),
                    " cores, not ", problem.size());
}

inline constexpr auto declared = std::to_array(
    {Parameter{.name = "",
               .parse = parse_stages,
               .print = [](std::span<const int> value) { return print_stages(unpack(value)); },
               .usage = "stages such as a3,a4",
               .words = stage_words}});

inline constexpr Algorithm algorithm{.name = "recursive-multiplying",
                                     .serves = ops(Op::allreduce),
                                     .shape = shape<chosen_stages>,
                                     .step = step<chosen_stages>,
                                     .add_candidates = add_candidates,
                                     .why_unsupported = why_unsupported,
                                     .parameters = declared,
                                     .published = true};

}  // namespace tilecast::collectives::recursive_multiplying
