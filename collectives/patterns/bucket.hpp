// The seven collectives of a set of rings. Each core owns one piece of each slice. An allgather
// passes the pieces round the inner rings, and then whole inner rings' worth round the outer ones;
// a reduce-scatter is the same, backwards in time. A scatter or gather sends each piece straight
// between the root and its owner, by the slice's links. The others are two of those in a row.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/phases.hpp"
#include "collectives/patterns/rings.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives::bucket {

/// What is the same on all cores and for all slices. With a chunk, the collective runs in passes,
/// each over one chunk of every piece. Only single rings may do that, or have a longer reach.
template <class Rings>
struct Timetable {
  Timetable(const Problem& call, std::size_t chunk, int cores_reached = 1)
      : problem(call),
        rings(*call.group),
        one_vector(is_elementwise(call.op)),
        phases(phases_of(call.op)),
        reach(std::clamp(cores_reached, 1, call.size() - 1)) {
    const Spot lengths = rings.lengths(0);
    const int longer = std::max(lengths.inner, lengths.outer);
    const int shorter = std::min(lengths.inner, lengths.outer);
    inner_steps = to_size(longer - 1);
    // In one vector an inner ring's pieces lie together, and so travel together.
    if (shorter > 1) outer_steps = one_vector ? inner_steps : to_size(call.size() - shorter);
    held = shorter > 1 ? to_size(longer) : 1;
    pieces = cut(call, whole(call), rings.slices() * (one_vector ? call.size() : 1));
    slot = chunk == 0 ? pieces.length : std::min(chunk, pieces.length);
  }

  [[nodiscard]] std::size_t steps_of(Phase phase) const {
    if (phase == Phase::none) return 0;
    if (phase == Phase::scatter || phase == Phase::gather) return to_size(problem.size() - 1);
    return ceil_div(inner_steps + outer_steps, phase == Phase::allgather ? to_size(reach) : 1);
  }
  [[nodiscard]] std::size_t steps_in_pass() const {
    return steps_of(phases.first) + steps_of(phases.second);
  }
  /// Room for a round's partial results of all slices.
  [[nodiscard]] Shelf shelf() const { return {problem, to_size(rings.slices()) * held * slot}; }

  const Problem& problem;
  Rings rings;
  bool one_vector;
  Phases phases;
  /// In an allgather a core serves this many after it at once, and the last passes the piece on.
  int reach;
  std::size_t inner_steps = 0;
  std::size_t outer_steps = 0;
  std::size_t held = 1;  ///< The most pieces of a slice whose partial results a core keeps.
  Pieces pieces;         ///< Of the vector, or else of the longest block.
  std::size_t slot = 0;  ///< The most of a piece that one pass moves.
};

/// One core's work on one slice in one step.
template <class Rings>
class Slice {
 public:
  Slice(const Timetable<Rings>& table, int slice, std::size_t pass, int rank, Step& step)
      : table_(table),
        problem_(table.problem),
        slice_(slice),
        pass_(pass),
        rank_(rank),
        lengths_(table.rings.lengths(slice)),
        here_(table.rings.spot(slice, rank)),
        step_(step) {}

  /// Returns the next turn of the phase in which this core has work.
  std::size_t run(Phase phase, std::size_t turn) {
    if (phase == Phase::scatter || phase == Phase::gather) return meet_root(phase, turn);
    if (phase == Phase::allgather) {
      allgather(turn);
    } else {
      reduce_scatter(table_.steps_of(phase) - 1 - turn);
    }
    return turn + 1;
  }

 private:
  /// What an allgather does in one turn. Each `Spot` that names data is that of its owner.
  struct Shift {
    Spot next;
    Spot previous;
    Spot leaving;
    Spot arriving;
    int pieces = 0;  ///< How many travel together; none if this slice rests.
    bool outer = false;
    int round = 0;  ///< On its ring.
  };

  [[nodiscard]] Spot moved(Spot from, int inner, int outer) const {
    return {wrap(from.inner + inner, lengths_.inner), wrap(from.outer + outer, lengths_.outer)};
  }

  [[nodiscard]] Shift shift(std::size_t turn, int distance = 1) const {
    if (turn < table_.inner_steps) {
      const int round = static_cast<int>(turn);
      if (round + 1 >= lengths_.inner) return {};
      return {moved(here_, distance, 0),
              moved(here_, -distance, 0),
              moved(here_, distance - 1 - round, 0),
              moved(here_, -round - 1, 0),
              1,
              false,
              round};
    }
    const int later = static_cast<int>(turn - table_.inner_steps);
    const int pieces = table_.one_vector ? lengths_.inner : 1;
    const int round = later * pieces / lengths_.inner;
    if (round + 1 >= lengths_.outer) return {};
    const Spot first{later * pieces % lengths_.inner, here_.outer};
    return {moved(here_, 0, 1),
            moved(here_, 0, -1),
            moved(first, 0, -round),
            moved(first, 0, -round - 1),
            pieces,
            true,
            round};
  }

  void allgather(std::size_t turn) {
    if (turn == 0 && !table_.one_vector) step_.copy(own_piece().input(), piece(here_).output());
    // The piece that must be passed on comes first.
    for (int distance = table_.reach; distance > 0; --distance) {
      pass_on(shift(turn * to_size(table_.reach) + to_size(distance - 1), distance), distance);
    }
  }

  void pass_on(const Shift& now, int distance) {
    if (now.pieces == 0) return;
    const bool own = !table_.one_vector && rank_at(now.leaving) == rank_;
    // A broadcast's root has everything, and its buffer may be read-only.
    const int sated = problem_.op == Op::broadcast ? problem_.root : -1;
    if (rank_at(now.next) != sated) {
      step_.send(route(now.next, path(here_, now.next).out, distance),
                 own ? own_piece().input() : piece(now.leaving, now.pieces).output());
    }
    if (rank_ != sated) {
      step_.receive(route(now.previous, path(now.previous, here_).out, distance),
                    piece(now.arriving, now.pieces).output());
    }
  }

  /// Undoes the allgather's `turn`: what arrived then leaves now, as a partial result.
  void reduce_scatter(std::size_t turn) {
    const Shift then = shift(turn);
    if (then.pieces == 0) return;
    const bool untouched = then.outer || lengths_.outer == 1;
    const bool first = then.round + 2 == (then.outer ? lengths_.outer : lengths_.inner);
    step_.send(route(then.previous, path(then.previous, here_).back),
               untouched && first ? piece(then.arriving, then.pieces).input()
                                  : partial(then.arriving, then.pieces));

    const ByteRange coming = piece(then.leaving, then.pieces);
    if (coming.bytes == 0) return;
    const Block kept = partial(then.leaving, then.pieces);
    step_.append(route(then.next, path(here_, then.next).back), untouched ? coming.input() : kept,
                 turn == 0 ? result() : kept);
    if (then.round > 0 && (table_.one_vector || !then.outer)) step_.mark_transient();
  }

  /// In each turn of a scatter or gather the root serves one core, the furthest first.
  std::size_t meet_root(Phase phase, std::size_t turn) {
    const bool scatters = phase == Phase::scatter;
    const Spot root = table_.rings.spot(slice_, problem_.root);
    const int last = problem_.size() - 1;
    if (rank_ == problem_.root) {
      const int distance = last - static_cast<int>(turn);
      const Spot other = moved(root, distance % lengths_.inner, distance / lengths_.inner);
      if (turn == 0 && !table_.one_vector) keep_own(scatters);
      if (scatters) {
        step_.send(route(other, path(root, other).out),
                   table_.one_vector ? piece(other).output() : piece(other).input());
      } else {
        step_.receive(route(other, path(root, other).back), piece(other).output());
      }
      return turn + 1;
    }
    const Spot away = moved(here_, -root.inner, -root.outer);
    const std::size_t due = to_size(last - away.outer * lengths_.inner - away.inner);
    if (turn != due) return turn < due ? due : never;
    if (scatters) {
      step_.receive(route(root, path(root, here_).out), result());
    } else {
      step_.send(route(root, path(root, here_).back),
                 table_.one_vector ? result() : own_piece().input());
    }
    return never;
  }

  void keep_own(bool scatters) {
    if (scatters) return step_.copy(piece(here_).input(), own_piece().output());
    step_.copy(own_piece().input(), piece(here_).output());
  }

  /// `count` pieces from an owner's on, in the vector or among all blocks.
  [[nodiscard]] ByteRange piece(Spot owner, int count = 1) const {
    const std::size_t skipped = pass_ * table_.slot;
    const std::size_t most = to_size(count) * table_.slot;
    if (table_.one_vector) {
      const int index = slice_ * problem_.size() + owner.outer * lengths_.inner + owner.inner;
      return table_.pieces.run(to_size(index), to_size(count)).part(skipped, most);
    }
    const Pieces slices{block_of(problem_, rank_at(owner)), table_.pieces.length};
    return slices[to_size(slice_)].part(skipped, most);
  }

  /// This core's piece within a buffer that holds just its block.
  [[nodiscard]] ByteRange own_piece() const {
    const ByteRange among_all = piece(here_);
    return among_all.at(among_all.offset - block_of(problem_, rank_).offset);
  }

  [[nodiscard]] Block partial(Spot owner, int count) const {
    const ByteRange extent = piece(owner, count);
    if (problem_.op == Op::allreduce) return extent.output();
    const std::size_t slot = to_size(slice_) * table_.held + to_size(owner.inner) % table_.held;
    const Spot behind = moved(here_, -owner.inner, -owner.outer);
    const int round = lengths_.outer > 1 ? behind.outer : behind.inner;
    return table_.shelf().place(to_size(round), extent.at(slot * table_.slot));
  }

  /// Where this core has its own piece after a scatter or a reduce-scatter.
  [[nodiscard]] Block result() const {
    if (!table_.one_vector) return own_piece().output();
    const bool passes_it_on = problem_.op == Op::reduce && rank_ != problem_.root;
    return passes_it_on ? partial(here_, 1) : piece(here_).output();
  }

  [[nodiscard]] int rank_at(Spot spot) const { return table_.rings.rank(slice_, spot); }
  [[nodiscard]] Path path(Spot from, Spot to) const { return table_.rings.path(slice_, from, to); }
  [[nodiscard]] Endpoint route(Spot peer, mpb::Direction link, int distance = 1) const {
    return {rank_at(peer), {slice_, slice_ + distance - 1}, link};
  }

  const Timetable<Rings>& table_;
  const Problem& problem_;
  int slice_;
  std::size_t pass_;
  int rank_;
  Spot lengths_;
  Spot here_;
  Step& step_;
};

template <class Rings>
Shape shape(const Timetable<Rings>& table) {
  const Op op = table.problem.op;
  const int slices = table.rings.slices();
  const std::size_t held = table.held * table.slot;
  const bool stores = op == Op::reduce || op == Op::reduce_scatter;
  return {.steps = ceil_div(table.pieces.length, table.slot) * table.steps_in_pass(),
          .longest = table.one_vector ? std::min(held, table.problem.bytes) : table.slot,
          .out_lanes = slices,
          .in_lanes = slices * table.reach,
          .scratch_bytes = stores ? table.shelf().bytes() : 0};
}

template <class Rings>
void step(const Timetable<Rings>& table, int rank, std::size_t index, Step& step) {
  const std::size_t pass = index / table.steps_in_pass();
  std::size_t turn = index % table.steps_in_pass();
  Phase phase = table.phases.first;
  if (turn >= table.steps_of(phase)) {
    turn -= table.steps_of(phase);
    phase = table.phases.second;
  }
  std::size_t next = table.steps_of(phase);
  for (int slice = 0; slice < table.rings.slices(); ++slice) {
    next = std::min(next, Slice<Rings>(table, slice, pass, rank, step).run(phase, turn));
  }
  step.idle_until(index - turn + next);
}

}  // namespace tilecast::collectives::bucket
