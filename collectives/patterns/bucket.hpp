// The bucket algorithm: the collectives of `seven_ops` on a set of rings. The data is cut into
// slices, and each core owns one piece of each slice. An allgather passes the pieces round the
// inner rings, and then each inner ring's pieces round the outer ones. A reduce-scatter is the same
// in reverse. A scatter or gather sends each piece straight between the root and its owner, over
// the slice's links. The other collectives are two of these phases in a row.
#pragma once

#include <algorithm>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/phases.hpp"
#include "collectives/patterns/rings.hpp"
#include "collectives/schedule/algorithm.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives::bucket {

/// Those that end in an allgather, whose transfers may be puts.
inline constexpr OpSet zero_copy_ops =
    ops(Op::broadcast, Op::allreduce, Op::allgather, Op::allgatherv);

/// The sizes that are the same on all cores and for all slices. With a chunk, the collective runs
/// in passes, each over one chunk of every piece. Only `OneRing` may have a chunk, or a reach above
/// 1.
template <class Rings>
struct Geometry {
  Geometry(const Problem& call, std::size_t chunk, int cores_reached)
      : problem(call),
        rings(*call.group),
        one_vector(is_elementwise(call.op)),
        phases(phases_of(call.op)),
        reach(std::clamp(cores_reached, 1, call.size() - 1)) {
    const RingPosition lengths = rings.lengths(0);
    const int longer = std::max(lengths.inner, lengths.outer);
    const int shorter = std::min(lengths.inner, lengths.outer);
    inner_steps = to_size(longer - 1);
    // In one vector an inner ring's pieces lie together, and so travel together.
    if (shorter > 1) outer_steps = one_vector ? inner_steps : to_size(call.size() - shorter);
    held = shorter > 1 ? to_size(longer) : 1;
    pieces = cut(call, whole(call), rings.slices() * (one_vector ? call.size() : 1));
    pass_bytes = chunk == 0 ? pieces.length : std::min(chunk, pieces.length);
  }

  [[nodiscard]] std::size_t steps_of(Phase phase) const {
    if (phase == Phase::none) return 0;
    if (phase == Phase::scatter || phase == Phase::gather) return to_size(problem.size() - 1);
    return ceil_div(inner_steps + outer_steps, phase == Phase::allgather ? to_size(reach) : 1);
  }
  [[nodiscard]] std::size_t steps_in_pass() const {
    return steps_of(phases.first) + steps_of(phases.second);
  }
  /// Scratch space for one round's partial results of all slices.
  [[nodiscard]] RotatingScratch scratch() const {
    return {problem, to_size(rings.slices()) * held * pass_bytes};
  }

  const Problem& problem;
  Rings rings;
  bool one_vector;
  Phases phases;
  /// In an allgather a core sends to this many successors at once, and the last forwards the piece.
  int reach;
  std::size_t inner_steps = 0;
  std::size_t outer_steps = 0;
  std::size_t held = 1;        ///< The most pieces of a slice whose partial results a core keeps.
  Pieces pieces;               ///< Of the vector, or else of the longest block.
  std::size_t pass_bytes = 0;  ///< The most of a piece that one pass moves.
};

/// One core's work on one slice in one step.
template <class Rings>
class SliceStep {
 public:
  SliceStep(const Geometry<Rings>& geometry, int slice, std::size_t pass, int rank, Step& step)
      : geometry_(geometry),
        problem_(geometry.problem),
        slice_(slice),
        pass_(pass),
        rank_(rank),
        lengths_(geometry.rings.lengths(slice)),
        here_(geometry.rings.position(slice, rank)),
        step_(step) {}

  /// Returns the next step of the phase in which this core has work.
  std::size_t run(Phase phase, std::size_t phase_step) {
    if (phase == Phase::scatter || phase == Phase::gather)
      return exchange_with_root(phase, phase_step);
    if (phase == Phase::allgather) {
      allgather(phase_step);
    } else {
      reduce_scatter(geometry_.steps_of(phase) - 1 - phase_step);
    }
    return phase_step + 1;
  }

 private:
  /// What an allgather does in one step. `leaving` and `arriving` name pieces by their owners.
  struct Shift {
    RingPosition next;
    RingPosition previous;
    RingPosition leaving;
    RingPosition arriving;
    int pieces = 0;  ///< How many travel together; zero if this slice is idle.
    bool outer = false;
    int round = 0;  ///< On its ring.
  };

  [[nodiscard]] RingPosition moved(RingPosition from, int inner, int outer) const {
    return {wrap(from.inner + inner, lengths_.inner), wrap(from.outer + outer, lengths_.outer)};
  }

  [[nodiscard]] Shift shift(std::size_t phase_step, int distance = 1) const {
    if (phase_step < geometry_.inner_steps) {
      const int round = static_cast<int>(phase_step);
      if (round + 1 >= lengths_.inner) return {};
      return {moved(here_, distance, 0),
              moved(here_, -distance, 0),
              moved(here_, distance - 1 - round, 0),
              moved(here_, -round - 1, 0),
              1,
              false,
              round};
    }
    const int later = static_cast<int>(phase_step - geometry_.inner_steps);
    const int pieces = geometry_.one_vector ? lengths_.inner : 1;
    const int round = later * pieces / lengths_.inner;
    if (round + 1 >= lengths_.outer) return {};
    const RingPosition first{later * pieces % lengths_.inner, here_.outer};
    return {moved(here_, 0, 1),
            moved(here_, 0, -1),
            moved(first, 0, -round),
            moved(first, 0, -round - 1),
            pieces,
            true,
            round};
  }

  void allgather(std::size_t phase_step) {
    if (phase_step == 0 && !geometry_.one_vector) copy_own_piece(Phase::allgather);
    // The piece that must be passed on comes first.
    for (int distance = geometry_.reach; distance > 0; --distance) {
      pass_on(shift(phase_step * to_size(geometry_.reach) + to_size(distance - 1), distance),
              distance);
    }
  }

  void pass_on(const Shift& now, int distance) {
    if (now.pieces == 0) return;
    const bool own = !geometry_.one_vector && rank_at(now.leaving) == rank_;
    // A broadcast's root has everything, and its buffer may be read-only.
    const int read_only_rank = problem_.op == Op::broadcast ? problem_.root : -1;
    if (rank_at(now.next) != read_only_rank) {
      const ByteRange leaving = piece(now.leaving, now.pieces);
      step_.send(endpoint(now.next, hints(here_, now.next).out, distance).put_at(leaving.offset),
                 own ? own_piece().input() : leaving.output());
    }
    if (rank_ != read_only_rank) {
      step_.receive_result(endpoint(now.previous, hints(now.previous, here_).out, distance),
                           piece(now.arriving, now.pieces).output());
    }
  }

  /// The allgather's `phase_step` in reverse: what arrived there leaves here, as a partial result.
  void reduce_scatter(std::size_t phase_step) {
    const Shift then = shift(phase_step);
    if (then.pieces == 0) return;
    const bool untouched = then.outer || lengths_.outer == 1;
    const bool first = then.round + 2 == (then.outer ? lengths_.outer : lengths_.inner);
    step_.send(endpoint(then.previous, hints(then.previous, here_).back),
               untouched && first ? piece(then.arriving, then.pieces).input()
                                  : partial(then.arriving, then.pieces));

    const ByteRange coming = piece(then.leaving, then.pieces);
    if (coming.bytes == 0) return;
    const Block kept = partial(then.leaving, then.pieces);
    step_.append(endpoint(then.next, hints(here_, then.next).back),
                 untouched ? coming.input() : kept, phase_step == 0 ? result() : kept);
    if (then.round > 0 && (geometry_.one_vector || !then.outer)) step_.mark_transient();
  }

  /// In each step of a scatter or gather the root serves one core, the furthest first.
  std::size_t exchange_with_root(Phase phase, std::size_t phase_step) {
    const bool scatters = phase == Phase::scatter;
    const RingPosition root = geometry_.rings.position(slice_, problem_.root);
    const int last = problem_.size() - 1;
    if (rank_ == problem_.root) {
      const int distance = last - static_cast<int>(phase_step);
      const RingPosition other = moved(root, distance % lengths_.inner, distance / lengths_.inner);
      if (phase_step == 0 && !geometry_.one_vector) copy_own_piece(phase);
      if (scatters) {
        step_.send(endpoint(other, hints(root, other).out),
                   geometry_.one_vector ? piece(other).output() : piece(other).input());
      } else {
        step_.receive(endpoint(other, hints(root, other).back), piece(other).output());
      }
      return phase_step + 1;
    }
    const RingPosition away = moved(here_, -root.inner, -root.outer);
    const std::size_t due = to_size(last - away.outer * lengths_.inner - away.inner);
    if (phase_step != due) return phase_step < due ? due : never;
    if (scatters) {
      step_.receive(endpoint(root, hints(root, here_).out), result());
    } else {
      step_.send(endpoint(root, hints(root, here_).back),
                 geometry_.one_vector ? result() : own_piece().input());
    }
    return never;
  }

  void copy_own_piece(Phase phase) {
    if (phase == Phase::scatter) return step_.copy(piece(here_).input(), own_piece().output());
    step_.copy(own_piece().input(), piece(here_).output());
  }

  /// `count` pieces from an owner's on, in the vector or among all blocks.
  [[nodiscard]] ByteRange piece(RingPosition owner, int count = 1) const {
    const std::size_t skipped = pass_ * geometry_.pass_bytes;
    const std::size_t most = to_size(count) * geometry_.pass_bytes;
    if (geometry_.one_vector) {
      const int index = slice_ * problem_.size() + owner.outer * lengths_.inner + owner.inner;
      return geometry_.pieces.run(to_size(index), to_size(count)).part(skipped, most);
    }
    const Pieces slices{block_of(problem_, rank_at(owner)), geometry_.pieces.length};
    return slices[to_size(slice_)].part(skipped, most);
  }

  /// This core's piece within a buffer that holds just its block.
  [[nodiscard]] ByteRange own_piece() const {
    const ByteRange among_all = piece(here_);
    return among_all.at(among_all.offset - block_of(problem_, rank_).offset);
  }

  [[nodiscard]] Block partial(RingPosition owner, int count) const {
    const ByteRange range = piece(owner, count);
    if (problem_.op == Op::allreduce) return range.output();
    const std::size_t index =
        to_size(slice_) * geometry_.held + to_size(owner.inner) % geometry_.held;
    const RingPosition behind = moved(here_, -owner.inner, -owner.outer);
    const int round = lengths_.outer > 1 ? behind.outer : behind.inner;
    return geometry_.scratch().buffer(to_size(round), range.at(index * geometry_.pass_bytes));
  }

  /// Where this core has its own piece after a scatter or a reduce-scatter.
  [[nodiscard]] Block result() const {
    if (!geometry_.one_vector) return own_piece().output();
    const bool passes_it_on = problem_.op == Op::reduce && rank_ != problem_.root;
    return passes_it_on ? partial(here_, 1) : piece(here_).output();
  }

  [[nodiscard]] int rank_at(RingPosition position) const {
    return geometry_.rings.rank(slice_, position);
  }
  [[nodiscard]] RouteHints hints(RingPosition from, RingPosition to) const {
    return geometry_.rings.hints(slice_, from, to);
  }
  [[nodiscard]] Endpoint endpoint(RingPosition peer, mpb::Direction link, int distance = 1) const {
    return {rank_at(peer), {slice_, slice_ + distance - 1}, link};
  }

  const Geometry<Rings>& geometry_;
  const Problem& problem_;
  int slice_;
  std::size_t pass_;
  int rank_;
  RingPosition lengths_;
  RingPosition here_;
  Step& step_;
};

// The functions of a schedule. Its first parameter, if it has one, is the reach.

template <class Rings, bool pipelined = false>
Shape shape(const Problem& problem, const Parameters& parameters) {
  const Geometry<Rings> geometry(problem, pipelined ? parameters.chunk : 0, parameters.radix());
  const Op op = problem.op;
  const int slices = geometry.rings.slices();
  const std::size_t held = geometry.held * geometry.pass_bytes;
  const bool stores = op == Op::reduce || op == Op::reduce_scatter;
  return {.steps = ceil_div(geometry.pieces.length, geometry.pass_bytes) * geometry.steps_in_pass(),
          .longest = geometry.one_vector ? std::min(held, problem.bytes) : geometry.pass_bytes,
          .out_lanes = slices,
          .in_lanes = slices * geometry.reach,
          .scratch_bytes = stores ? geometry.scratch().bytes() : 0};
}

template <class Rings, bool pipelined = false>
void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
          Step& step) {
  const Geometry<Rings> geometry(problem, pipelined ? parameters.chunk : 0, parameters.radix());
  const std::size_t pass = index / geometry.steps_in_pass();
  std::size_t phase_step = index % geometry.steps_in_pass();
  Phase phase = geometry.phases.first;
  if (phase_step >= geometry.steps_of(phase)) {
    phase_step -= geometry.steps_of(phase);
    phase = geometry.phases.second;
  }
  std::size_t next = geometry.steps_of(phase);
  for (int slice = 0; slice < geometry.rings.slices(); ++slice) {
    next =
        std::min(next, SliceStep<Rings>(geometry, slice, pass, rank, step).run(phase, phase_step));
  }
  step.idle_until(index - phase_step + next);
}

}  // namespace tilecast::collectives::bucket
