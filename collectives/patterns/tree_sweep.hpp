// The seven collectives of a partition tree. Each is a sweep down the tree, a sweep up it, or one
// of each: allgather = gather + broadcast, reduce-scatter = reduce + scatter, and allreduce =
// reduce + broadcast.
#pragma once

#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/partition.hpp"

namespace tilecast::collectives {

/// One core's step in a sweep, which has a step for each round of the tree.
class Sweep {
 public:
  enum class Way : std::uint8_t { down, up };

  /// The sweep begins at step `first`. Its idle steps are skipped.
  Sweep(const Partition& tree, Way way, int rank, std::size_t first, std::size_t index, Step& step)
      : round_(way == Way::down ? static_cast<int>(index - first)
                                : tree.rounds() - 1 - static_cast<int>(index - first)),
        rank_(rank),
        role_(tree.role(rank, round_)),
        step_(step) {
    const std::size_t end = first + to_size(tree.rounds());
    if (way == Way::down && round_ < role_.appointed) {
      step.idle_until(first + to_size(role_.appointed));
    } else if (way == Way::down ? role_.alone : round_ <= role_.appointed) {
      step.idle_until(end);
    } else if (way == Way::up && is_leaf() && round_ > role_.appointed) {
      step.idle_until(end - 1 - to_size(role_.appointed));
    }
  }

  void broadcast(const Block& vector) {
    for (const Edge& edge : role_.edges) {
      if (meets_parent()) {
        step_.receive({edge.parent, {}, edge.path.out}, vector);
      } else {
        step_.send({edge.child, {}, edge.path.out}, vector);
      }
    }
  }

  /// `place(ranks)` is where this core has, or is to have, the blocks of those ranks.
  template <class Place>
  void scatter(Place place) {
    for (const Edge& edge : role_.edges) {
      const Lanes lanes{.out = edge.lane};
      if (meets_parent()) {
        step_.receive({edge.parent, lanes, edge.path.out}, place(edge.part));
      } else {
        step_.send({edge.child, lanes, edge.path.out}, place(edge.part));
      }
    }
  }

  template <class Place>
  void gather(Place place) {
    for (const Edge& edge : role_.edges) {
      const Lanes lanes{.in = edge.lane};
      if (meets_parent()) {
        step_.send({edge.parent, lanes, edge.path.back}, place(edge.part));
      } else {
        step_.receive({edge.child, lanes, edge.path.back}, place(edge.part));
      }
    }
  }

  /// The root's `partial` ends up with the result.
  void reduce(const Block& own, const Block& partial) {
    Block operand = role_.alone ? own : partial;
    for (const Edge& edge : role_.edges) {
      const Lanes lanes{.in = edge.lane};
      if (meets_parent()) return step_.send({edge.parent, lanes, edge.path.back}, operand);
      if (edge.child < rank_) {
        step_.prepend({edge.child, lanes, edge.path.back}, operand, partial);
      } else {
        step_.append({edge.child, lanes, edge.path.back}, operand, partial);
      }
      operand = partial;
    }
    if (!is_root() && round_ == role_.appointed + 1) step_.mark_transient();
  }

  [[nodiscard]] bool is_root() const { return role_.appointed < 0; }
  [[nodiscard]] bool is_leaf() const { return role_.subtree.size() == 1; }
  [[nodiscard]] Ranks subtree() const { return role_.subtree; }
  /// True once in the sweep of a core that has children: in its deepest round.
  [[nodiscard]] bool meets_last_children() const {
    return role_.alone && !meets_parent() && role_.edges.size() > 0;
  }

 private:
  using Edge = Partition::Edge;

  [[nodiscard]] bool meets_parent() const { return round_ == role_.appointed; }

  int round_;
  int rank_;
  Partition::Role role_;
  Step& step_;
};

namespace sweeps {

/// Where a core that has children keeps the blocks of its subtree.
struct Store {
  Buffer buffer = Buffer::scratch;
  int first_rank = 0;  ///< Whose block begins the buffer.

  [[nodiscard]] Block of(const Problem& problem, Ranks ranks) const {
    return blocks_of(problem, ranks.first - first_rank, ranks.end - first_rank).in(buffer);
  }
};

inline void scatter(Sweep& sweep, const Problem& problem, Store store, int rank, Step& step) {
  const Block own = whole(problem).output();
  sweep.scatter([&](Ranks ranks) { return sweep.is_leaf() ? own : store.of(problem, ranks); });
  if (sweep.meets_last_children()) step.copy(store.of(problem, {rank, rank + 1}), own);
}

inline void gather(Sweep& sweep, const Problem& problem, Store store, int rank, Step& step) {
  const Block own = whole(problem).input();
  if (sweep.meets_last_children()) step.copy(own, store.of(problem, {rank, rank + 1}));
  sweep.gather([&](Ranks ranks) { return sweep.is_leaf() ? own : store.of(problem, ranks); });
}

inline void up(Sweep sweep, const Problem& problem, int rank, Step& step) {
  const ByteRange vector = problem.op == Op::reduce_scatter ? all_blocks(problem) : whole(problem);
  const bool in_output = problem.op == Op::allreduce || problem.op == Op::allgather ||
                         (sweep.is_root() && problem.op != Op::reduce_scatter);
  if (problem.op == Op::gather || problem.op == Op::allgather) {
    const Store store =
        in_output ? Store{Buffer::output} : Store{Buffer::scratch, sweep.subtree().first};
    return gather(sweep, problem, store, rank, step);
  }
  sweep.reduce(vector.input(), vector.in(in_output ? Buffer::output : Buffer::scratch));
}

inline void down(Sweep sweep, const Problem& problem, int rank, Step& step) {
  if (problem.op == Op::scatter || problem.op == Op::reduce_scatter) {
    const bool in_input = sweep.is_root() && problem.op == Op::scatter;
    const Store store{in_input ? Buffer::input : Buffer::scratch, sweep.subtree().first};
    return scatter(sweep, problem, store, rank, step);
  }
  sweep.broadcast((problem.op == Op::allgather ? all_blocks(problem) : whole(problem)).output());
}

constexpr bool goes_up(Op op) { return op != Op::broadcast && op != Op::scatter; }
constexpr bool goes_down(Op op) { return op != Op::reduce && op != Op::gather; }

inline Shape shape(const Partition& tree, const Problem& problem) {
  const Op op = problem.op;
  const bool scatters = op == Op::scatter || op == Op::reduce_scatter;
  Shape shape{.steps = to_size(tree.rounds() * (goes_up(op) && goes_down(op) ? 2 : 1)),
              .longest = problem.bytes,
              .out_lanes = scatters ? tree.most_children() : 1,
              .in_lanes = goes_up(op) ? tree.most_children() : 1,
              .order = tree.order()};
  if (op == Op::scatter || op == Op::gather) shape.longest *= to_size(tree.largest_part());
  if (op == Op::allgather || op == Op::reduce_scatter) shape.longest = all_blocks(problem).bytes;
  const bool stores = op == Op::scatter || op == Op::gather || op == Op::reduce;
  if (op == Op::reduce_scatter || (stores && tree.rounds() > 1)) {
    shape.scratch_bytes = shape.longest;
  }
  return shape;
}

inline void step(const Partition& tree, const Problem& problem, int rank, std::size_t index,
                 Step& step) {
  const std::size_t turn = goes_up(problem.op) ? to_size(tree.rounds()) : 0;
  if (index < turn) return up({tree, Sweep::Way::up, rank, 0, index, step}, problem, rank, step);
  down({tree, Sweep::Way::down, rank, turn, index, step}, problem, rank, step);
}

}  // namespace sweeps
}  // namespace tilecast::collectives
