// The collectives of `seven_ops` on a partition tree. Each is a sweep down the tree, a sweep up it,
// or one of each: allgather = gather + broadcast, reduce-scatter = reduce + scatter, and allreduce
// = reduce + broadcast.
#pragma once

#include <cstddef>
#include <cstdint>

#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/partition.hpp"

namespace tilecast::collectives {

/// One core's step in a sweep, which has a step for each round of the tree.
class TreeSweep {
 public:
  enum class Direction : std::uint8_t { down, up };

  /// The sweep begins at step `first`. Its idle steps are skipped.
  TreeSweep(const Partition& tree, Direction direction, int rank, std::size_t first,
            std::size_t index, Step& step)
      : round_(direction == Direction::down ? static_cast<int>(index - first)
                                            : tree.rounds() - 1 - static_cast<int>(index - first)),
        rank_(rank),
        core_(tree.core_round(rank, round_)),
        step_(step) {
    const std::size_t end = first + to_size(tree.rounds());
    if (direction == Direction::down && round_ < core_.head_round) {
      step.idle_until(first + to_size(core_.head_round));
    } else if (direction == Direction::down ? core_.alone : round_ <= core_.head_round) {
      step.idle_until(end);
    } else if (direction == Direction::up && is_leaf() && round_ > core_.head_round) {
      step.idle_until(end - 1 - to_size(core_.head_round));
    }
  }

  void broadcast(const Block& vector) {
    for (const Edge& edge : core_.edges) pass_down(edge, {}, vector);
  }

  /// `blocks(ranks)` is where this core has, or is to have, the blocks of those ranks.
  template <class BlocksOf>
  void scatter(BlocksOf blocks) {
    for (const Edge& edge : core_.edges) pass_down(edge, {.out = edge.lane}, blocks(edge.part));
  }

  template <class BlocksOf>
  void gather(BlocksOf blocks) {
    for (const Edge& edge : core_.edges) {
      if (meets_parent()) return step_.send(upward(edge), blocks(edge.part));
      step_.receive(upward(edge), blocks(edge.part));
    }
  }

  /// The root's `partial` ends up with the result.
  void reduce(const Block& own, const Block& partial) {
    Block operand = core_.alone ? own : partial;
    for (const Edge& edge : core_.edges) {
      if (meets_parent()) return step_.send(upward(edge), operand);
      if (edge.child < rank_) {
        step_.prepend(upward(edge), operand, partial);
      } else {
        step_.append(upward(edge), operand, partial);
      }
      operand = partial;
    }
    if (!is_root() && round_ == core_.head_round + 1) step_.mark_transient();
  }

  [[nodiscard]] bool is_root() const { return core_.head_round < 0; }
  [[nodiscard]] bool is_leaf() const { return core_.subtree.size() == 1; }
  [[nodiscard]] RankRange subtree() const { return core_.subtree; }
  /// True once in the sweep of a core that has children: in its deepest round.
  [[nodiscard]] bool meets_last_children() const {
    return core_.alone && !meets_parent() && !core_.edges.empty();
  }

 private:
  using Edge = Partition::Edge;

  [[nodiscard]] bool meets_parent() const { return round_ == core_.head_round; }

  void pass_down(const Edge& edge, Lanes lanes, const Block& block) {
    if (meets_parent()) return step_.receive({edge.parent, lanes, edge.hints.out}, block);
    step_.send({edge.child, lanes, edge.hints.out}, block);
  }

  /// The other end of a transfer up an edge.
  [[nodiscard]] Endpoint upward(const Edge& edge) const {
    return {meets_parent() ? edge.parent : edge.child, {.in = edge.lane}, edge.hints.back};
  }

  int round_;
  int rank_;
  Partition::CoreRound core_;
  Step& step_;
};

namespace sweeps {

/// Where a core that has children keeps the blocks of its subtree.
struct SubtreeBuffer {
  Buffer buffer = Buffer::scratch;
  int first_rank = 0;  ///< Whose block begins the buffer.

  [[nodiscard]] Block of(const Problem& problem, RankRange ranks) const {
    return blocks_of(problem, ranks.first - first_rank, ranks.end - first_rank).in(buffer);
  }
};

inline void scatter(TreeSweep& sweep, const Problem& problem, SubtreeBuffer store, int rank,
                    Step& step) {
  const Block own = whole(problem).output();
  sweep.scatter([&](RankRange ranks) { return sweep.is_leaf() ? own : store.of(problem, ranks); });
  if (sweep.meets_last_children()) step.copy(store.of(problem, {rank, rank + 1}), own);
}

inline void gather(TreeSweep& sweep, const Problem& problem, SubtreeBuffer store, int rank,
                   Step& step) {
  const Block own = whole(problem).input();
  if (sweep.meets_last_children()) step.copy(own, store.of(problem, {rank, rank + 1}));
  sweep.gather([&](RankRange ranks) { return sweep.is_leaf() ? own : store.of(problem, ranks); });
}

inline void up(TreeSweep sweep, const Problem& problem, int rank, Step& step) {
  const ByteRange vector = problem.op == Op::reduce_scatter ? all_blocks(problem) : whole(problem);
  const bool in_output = problem.op == Op::allreduce || problem.op == Op::allgather ||
                         (sweep.is_root() && problem.op != Op::reduce_scatter);
  if (problem.op == Op::gather || problem.op == Op::allgather) {
    const SubtreeBuffer store = in_output ? SubtreeBuffer{Buffer::output}
                                          : SubtreeBuffer{Buffer::scratch, sweep.subtree().first};
    return gather(sweep, problem, store, rank, step);
  }
  sweep.reduce(vector.input(), vector.in(in_output ? Buffer::output : Buffer::scratch));
}

inline void down(TreeSweep sweep, const Problem& problem, int rank, Step& step) {
  if (problem.op == Op::scatter || problem.op == Op::reduce_scatter) {
    const bool in_input = sweep.is_root() && problem.op == Op::scatter;
    const SubtreeBuffer store{in_input ? Buffer::input : Buffer::scratch, sweep.subtree().first};
    return scatter(sweep, problem, store, rank, step);
  }
  sweep.broadcast((problem.op == Op::allgather ? all_blocks(problem) : whole(problem)).output());
}

constexpr bool goes_up(Op op) { return op != Op::broadcast && op != Op::scatter; }
constexpr bool goes_down(Op op) { return op != Op::reduce && op != Op::gather; }

// The functions of a schedule, whose `Partition` is `make_tree(problem)`.

template <auto make_tree>
Shape shape(const Problem& problem, const Parameters& /*parameters*/) {
  const Partition tree = make_tree(problem);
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

template <auto make_tree>
void step(const Problem& problem, const Parameters& /*parameters*/, int rank, std::size_t index,
          Step& step) {
  const Partition tree = make_tree(problem);
  const std::size_t up_steps = goes_up(problem.op) ? to_size(tree.rounds()) : 0;
  if (index < up_steps)
    return up({tree, TreeSweep::Direction::up, rank, 0, index, step}, problem, rank, step);
  down({tree, TreeSweep::Direction::down, rank, up_steps, index, step}, problem, rank, step);
}

}  // namespace sweeps
}  // namespace tilecast::collectives
