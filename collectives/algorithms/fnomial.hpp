// The f-nomial reduction: with v the rank relative to the root and s = 1, f, f^2, ..., a core with
// v mod sf = 0 combines from v + is for i = 1..f-1, and any other sends to v - v mod sf and stops.
// With `split` = 2^j, groups of 2^j cores first halve the vector j times, the pieces are reduced in
// 2^j trees at once, and the first group gathers them.
// Moody, Fernandez, Petrini, Panda: Scalable NIC-based reduction on large-scale clusters, SC 2003.
// ceil(log_f (P / split)) + 2j steps; the root combines f - 1 pieces in each step of its tree.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

#include "collectives/patterns/halving.hpp"
#include "collectives/patterns/message_costs.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::fnomial {

inline int split_of(const Parameters& parameters) { return parameters.values[1]; }

inline int most_split(const Problem& problem) {
  return static_cast<int>(std::bit_floor(to_size(problem.size())));
}

/// The sizes of the `split` trees. Worker w has index w mod split in group w / split.
struct Trees {
  Trees(const Problem& problem, const Parameters& parameters)
      : split(std::min(split_of(parameters), most_split(problem))),
        halvings(ceil_log(split, 2)),
        groups(problem.size() / split),
        f(std::clamp(groups, 2, parameters.radix())),
        rounds(ceil_log(groups, f)),
        fold{problem.size() % split} {}

  int split;
  int halvings;
  int groups;
  int f;
  int rounds;
  Folding fold;
};

/// One core's step.
class FnomialStep {
 public:
  FnomialStep(const Problem& problem, const Trees& trees, int rank, Step& step)
      : problem_(problem),
        trees_(trees),
        v_(wrap(rank - problem.root, problem.size())),
        worker_(trees.fold.worker(v_)),
        partials_(v_ == 0 ? Buffer::output : Buffer::scratch),
        step_(step) {}

  /// Index -1 is the step in which surplus cores fold onto their neighbours.
  void run(int index) {
    const int round = index - trees_.halvings;
    if (index < 0) {
      fold();
    } else if (trees_.fold.is_idle(v_)) {
      step_.idle_until(never);
    } else if (round < 0) {
      halve(index);
    } else if (round < trees_.rounds) {
      reduce_round(round);
    } else {
      gather(trees_.halvings - 1 - (round - trees_.rounds));
    }
  }

 private:
  void fold() {
    if (!trees_.fold.is_paired(v_)) return;
    const ByteRange vector = whole(problem_);
    if (v_ % 2 == 1) return step_.send({rank_at(v_ - 1)}, vector.input());
    step_.append({rank_at(v_ + 1)}, vector.input(), vector.in(partials_));
  }

  void halve(int level) {
    const int other = worker_ ^ (1 << level);
    const Buffer from = level == 0 && !trees_.fold.is_paired(v_) ? Buffer::input : partials_;
    swap_halves(step_, rank_of(other), other < worker_, half_held(problem_, other, level + 1),
                half_held(problem_, worker_, level + 1), from, partials_);
  }

  void reduce_round(int round) {
    const int group = worker_ / trees_.split;
    const int s = power(trees_.f, round);
    if (group % s != 0) return step_.idle_until(never);
    const ByteRange piece = half_held(problem_, worker_, trees_.halvings);
    const bool untouched = trees_.halvings == 0 && (round == 0 || group + 1 == trees_.groups);
    Block operand = piece.in(untouched ? Buffer::input : partials_);
    const int stride = s * trees_.split;

    if (const int i = group / s % trees_.f; i != 0) {
      step_.send({rank_of(worker_ - i * stride), {.in = i - 1}}, operand);
      return step_.idle_until(never);
    }
    for (int i = 1; i < trees_.f && group + i * s < trees_.groups; ++i) {
      step_.append({rank_of(worker_ + i * stride), {.in = i - 1}}, operand, piece.in(partials_));
      operand = piece.in(partials_);
    }
    if (group / s / trees_.f % trees_.f != 0) step_.mark_transient();
  }

  void gather(int level) {
    const int other = worker_ ^ (1 << level);
    if (worker_ >> level == 0) {
      step_.receive({rank_of(other)}, half_held(problem_, other, level + 1).in(partials_));
      return;
    }
    if (worker_ >> level == 1) {
      step_.send({rank_of(other)}, half_held(problem_, worker_, level + 1).in(partials_));
    }
    step_.idle_until(never);
  }

  [[nodiscard]] int rank_at(int v) const { return wrap(v + problem_.root, problem_.size()); }
  [[nodiscard]] int rank_of(int worker) const { return rank_at(trees_.fold.core(worker)); }

  const Problem& problem_;
  Trees trees_;
  int v_;
  int worker_;
  Buffer partials_;
  Step& step_;
};

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  const Trees trees(problem, parameters);
  const bool folds = trees.fold.pairs > 0;
  const Order in_order = trees.f == 2 && !folds ? Order::fixed : Order::by_rank;
  const std::size_t steps = trees.fold.steps() + to_size(2 * trees.halvings + trees.rounds);
  return {.steps = steps,
          .longest = half_held(problem, 0, folds ? 0 : std::min(trees.halvings, 1)).bytes,
          .in_lanes = trees.f - 1,
          .scratch_bytes = steps > 1 ? problem.bytes : 0,
          .order = problem.root == 0 ? in_order : Order::any};
}

inline void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
                 Step& step) {
  const Trees trees(problem, parameters);
  FnomialStep(problem, trees, rank, step)
      .run(static_cast<int>(index) - static_cast<int>(trees.fold.steps()));
}

/// The paper's model, for a tree of P cores and with k = floor(log_f P):
///   T = L ceil(log_f P) + (r + c)((f - 1)k + ceil(P / f^k) - 1)
inline mpb::Picoseconds tree_time(int cores, int f, const MessageCosts& costs) {
  const int k = ceil_log(cores + 1, f) - 1;
  return (costs.latency + costs.send) * ceil_log(cores, f) +
         costs.receive * ((f - 1) * k + ceil_div(cores, power(f, k)) - 1);
}

/// As in the paper, by trying every f.
inline int best_f(int cores, int most, const MessageCosts& costs) {
  int best = 2;
  for (int f = 3; f <= std::min(cores, most); ++f) {
    if (tree_time(cores, f, costs) < tree_time(cores, best, costs)) best = f;
  }
  return best;
}

inline void add_candidates(const Problem& problem, const BufferBudget& budget,
                           Candidates& candidates) {
  const int most_f =
      budget.pushes ? std::min(static_cast<int>(budget.cells) + 1, max_fan) : max_fan;
  const int given = split_of(candidates.given());
  for (const int wanted : {1, 2, 4, 16, most_split(problem)}) {
    const int split = std::min(given != 0 ? given : wanted, most_split(problem));
    const std::size_t piece = ceil_div(problem.bytes, to_size(split));
    const int f = best_f(problem.size() / split, most_f, message_costs(problem, piece));
    candidates.add({.values = {f, split}});
    if (wanted > 1) continue;
    // The model is coarse, so nearby values are tried too. f = 2 keeps the fixed order.
    for (const int other : {2, f - 1, f + 1, 2 * f}) {
      candidates.add({.values = {std::min(other, problem.size()), split}});
    }
  }
}

inline constexpr auto declared =
    std::to_array({Parameter{"f", 2, max_fan},
                   Parameter{.name = "split", .least = 1, .most = 1 << 16, .power_of_two = true}});

inline constexpr Algorithm algorithm{.name = "fnomial",
                                     .serves = ops(Op::reduce),
                                     .shape = shape,
                                     .step = step,
                                     .add_candidates = add_candidates,
                                     .parameters = declared,
                                     .published = true};

}  // namespace tilecast::collectives::fnomial
