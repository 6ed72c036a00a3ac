// Every block goes straight to the core that needs it, to k peers in each step. With k = P - 1 a
// phase is one wide step, and nobody waits for data that another core must pass on: that wins
// where cores share processors. k = 1 needs only one lane. ceil((P - 1) / k) steps for each phase.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/phases.hpp"
#include "collectives/schedule/algorithm.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives::direct {

inline int width(const Problem& problem, const Parameters& parameters) {
  return std::min(parameters.radix(), problem.size() - 1);
}

inline std::size_t steps_in_phase(const Problem& problem, const Parameters& parameters) {
  return to_size(ceil_div(problem.size() - 1, width(problem, parameters)));
}

/// One core's step in a phase, which serves the peers from `near_` to `far_` ranks away.
class DirectStep {
 public:
  DirectStep(const Problem& problem, int width, int rank, std::size_t phase_step, Step& step)
      : problem_(problem),
        one_vector_(is_elementwise(problem.op)),
        pieces_(one_vector_ ? cut(problem, whole(problem), problem.size()) : Pieces{}),
        width_(width),
        rank_(rank),
        near_(static_cast<int>(phase_step) * width + 1),
        far_(std::min(near_ + width, problem.size()) - 1),
        step_(step) {}

  void scatter() {
    if (rank_ != problem_.root) {
      if (meets_root())
        step_.receive(get(problem_.root, {.out = from_root() - near_}, rank_), result());
      return;
    }
    const Buffer source = one_vector_ ? Buffer::output : Buffer::input;
    for (int d = near_; d <= far_; ++d) {
      step_.send(get(ahead(d), {.out = d - near_}, ahead(d)), piece(ahead(d)).in(source));
    }
    if (near_ == 1 && !one_vector_) step_.copy(piece(rank_).input(), result());
  }

  void gather() {
    if (rank_ != problem_.root) {
      if (meets_root())
        step_.send(put(problem_.root, {.in = from_root() - near_}, rank_), contribution());
      return;
    }
    keep_contribution();
    for (int d = near_; d <= far_; ++d) {
      step_.receive_result({ahead(d), {.in = d - near_}}, piece(ahead(d)).output());
    }
  }

  void allgather() {
    // A broadcast's root has everything, and its buffer may be read-only.
    const int read_only_rank = problem_.op == Op::broadcast ? problem_.root : -1;
    const Block own = contribution();
    keep_contribution();
    for (int d = near_; d <= far_; ++d) {
      const Lanes lanes{.in = d - near_};
      if (ahead(d) != read_only_rank) step_.send(put(ahead(d), lanes, rank_), own);
      if (rank_ != read_only_rank)
        step_.receive_result({behind(d), lanes}, piece(behind(d)).output());
    }
  }

  /// The result grows outwards from this core's operand, so one wide step keeps rank order.
  void reduce_scatter() {
    const auto lanes = [this](int d) { return Lanes{d - near_, d - near_}; };
    for (int d = near_; d <= far_; ++d)
      step_.send(get(ahead(d), lanes(d), ahead(d)), piece(ahead(d)).input());
    const Block into = result();
    Block operand = near_ == 1 ? piece(rank_).input() : into;
    for (int d = near_; d <= std::min(far_, rank_); ++d, operand = into) {
      step_.prepend(get(behind(d), lanes(d), rank_), operand, into);
    }
    for (int d = far_; d >= std::max(near_, rank_ + 1); --d, operand = into) {
      step_.append(get(behind(d), lanes(d), rank_), operand, into);
    }
  }

  /// Each core combines the inputs of all before it. In place, later steps still send the input,
  /// so until the last step the result grows in scratch space.
  void scan() {
    const bool inclusive = problem_.op == Op::scan;
    const bool last = far_ == problem_.size() - 1;
    const ByteRange vector = whole(problem_);
    const Block into = vector.in(last ? Buffer::output : Buffer::scratch);
    Block operand = vector.in(near_ == 1 || rank_ == 0 ? Buffer::input : Buffer::scratch);
    for (int d = near_; d <= far_; ++d) {
      const Lanes lanes{.in = d - near_};
      if (rank_ + d < problem_.size()) step_.send({rank_ + d, lanes}, vector.input());
      if (d > rank_) continue;
      if (d == 1 && !inclusive) {
        step_.receive({rank_ - d, lanes}, into);
      } else {
        step_.prepend({rank_ - d, lanes}, operand, into);
      }
      operand = into;
    }
    if (last && operand != into && (inclusive || rank_ > 0)) step_.copy(operand, into);
  }

  /// The step of the phase in which the root sends to this core, or receives from it.
  [[nodiscard]] std::size_t step_with_root() const { return to_size((from_root() - 1) / width_); }

 private:
  [[nodiscard]] int ahead(int distance) const { return (rank_ + distance) % problem_.size(); }
  [[nodiscard]] int behind(int distance) const { return ahead(problem_.size() - distance); }
  [[nodiscard]] int from_root() const { return behind(problem_.root); }
  [[nodiscard]] bool meets_root() const { return from_root() >= near_ && from_root() <= far_; }

  [[nodiscard]] ByteRange piece(int owner) const {
    return one_vector_ ? pieces_[to_size(owner)] : block_of(problem_, owner);
  }

  // The owner of a piece does all its copying. Then the work is shared, and the piece stays in one
  // cache.
  [[nodiscard]] Endpoint get(int peer, Lanes lanes, int owner) const {
    return Endpoint{peer, lanes}.get_at(piece(owner).offset);
  }
  [[nodiscard]] Endpoint put(int peer, Lanes lanes, int owner) const {
    return Endpoint{peer, lanes}.put_at(piece(owner).offset);
  }

  /// Where this core has its own piece after a scatter or a reduce-scatter.
  [[nodiscard]] Block result() const {
    const ByteRange own = piece(rank_);
    if (problem_.op == Op::reduce && rank_ != problem_.root) return own.at(0).in(Buffer::scratch);
    return (one_vector_ ? own : own.at(0)).output();
  }

  /// Where this core has its own piece before a gather or an allgather.
  [[nodiscard]] Block contribution() const {
    return one_vector_ ? result() : piece(rank_).at(0).input();
  }

  void keep_contribution() {
    if (near_ == 1 && !one_vector_) step_.copy(contribution(), piece(rank_).output());
  }

  const Problem& problem_;
  bool one_vector_;
  Pieces pieces_;
  int width_;
  int rank_;
  int near_;
  int far_;
  Step& step_;
};

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  const int k = width(problem, parameters);
  const std::size_t steps = steps_in_phase(problem, parameters);
  const Phases phases = phases_of(problem.op);
  if (phases.first == Phase::none) {
    return {.steps = steps,
            .longest = problem.bytes,
            .in_lanes = k,
            .scratch_bytes = steps > 1 ? problem.bytes : 0,
            .order = Order::by_rank};
  }
  const bool distributes = phases.first == Phase::scatter || phases.first == Phase::reduce_scatter;
  const bool only_scatters = phases.first == Phase::scatter && phases.second == Phase::none;
  const std::size_t piece = is_elementwise(problem.op)
                                ? cut(problem, whole(problem), problem.size()).length
                                : problem.bytes;
  return {.steps = phases.second == Phase::none ? steps : 2 * steps,
          .longest = piece,
          .out_lanes = distributes ? k : 1,
          .in_lanes = only_scatters ? 1 : k,
          .scratch_bytes = problem.op == Op::reduce ? piece : 0,
          .order = steps == 1 ? Order::by_rank : Order::any};
}

inline void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
                 Step& step) {
  const std::size_t steps = steps_in_phase(problem, parameters);
  const std::size_t first = index < steps ? 0 : steps;
  const Phase phase = index < steps ? phases_of(problem.op).first : phases_of(problem.op).second;
  DirectStep core(problem, width(problem, parameters), rank, index - first, step);
  switch (phase) {
    case Phase::none:
      return core.scan();
    case Phase::allgather:
      return core.allgather();
    case Phase::reduce_scatter:
      return core.reduce_scatter();
    case Phase::scatter:
      core.scatter();
      break;
    case Phase::gather:
      core.gather();
      break;
  }
  if (rank == problem.root) return;
  const std::size_t due = first + core.step_with_root();
  step.idle_until(index < due ? due : first + steps);
}

/// From the widest step down, including the widest that the cells allow.
inline void add_candidates(const Problem& problem, const BufferBudget& budget,
                           Candidates& candidates) {
  const int others = problem.size() - 1;
  candidates.add_radices({others, static_cast<int>(budget.cells), 16, 4, 1}, others);
}

/// One below `max_fan`, because the copy of a core's own block counts as a receive too.
inline constexpr auto declared = std::to_array({Parameter{"k", 1, max_fan - 1}});

inline constexpr Algorithm algorithm{
    .name = "direct",
    .serves =
        seven_ops | ops(Op::scan, Op::exclusive_scan, Op::scatterv, Op::gatherv, Op::allgatherv),
    .shape = shape,
    .step = step,
    .add_candidates = add_candidates,
    .parameters = declared,
    .zero_copy = seven_ops | ops(Op::scatterv, Op::gatherv, Op::allgatherv),
    .one_sided = true};

}  // namespace tilecast::collectives::direct
