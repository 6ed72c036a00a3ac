// Broadcast, reduce and allreduce over spanning trees that are packed into the links of the team at
// hand, whatever its shape. Each tree carries a slice of the vector, one chunk in each period.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/forest.hpp"
#include "collectives/patterns/rank_geometry.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::packed_trees {

/// In a reduce a partial result lives for three steps, and DMA may read it for some more.
inline constexpr std::size_t partial_results = 8;

/// Chunks of nearly one length, because a short last round takes as many steps as a full one.
inline Pieces even_chunks(const Problem& problem, const Parameters& parameters, ByteRange slice) {
  const Pieces longest = chunks_of(slice, parameters);
  const std::size_t line = problem.chip().line_bytes;
  if (longest.length % line != 0 || line % problem.element_bytes != 0) return longest;
  return {slice, ceil_div(ceil_div(slice.bytes, longest.count()), line) * line};
}

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  const Forest& forest = forest_for(problem, parameters.radix(), parameters);
  const Pieces chunks = even_chunks(problem, parameters, cut(problem, whole(problem), forest.trees)[0]);
  const bool reduces = problem.op == Op::reduce;
  Shape shape{.steps = (chunks.count() - 1) * forest.period + forest.steps,
              .longest = chunks.length,
              .out_lanes = forest.trees * (problem.op == Op::allreduce ? 2 : 1),
              .in_lanes = reduces ? forest.up_lanes : forest.down_lanes};
  if (reduces) shape.scratch_bytes = partial_results * to_size(forest.trees) * chunks.length;
  if (problem.op == Op::broadcast && parameters.zero_copy == ZeroCopy::on) {
    shape.slack = steps_per_buffered_hop - 1;
  }
  if (problem.op == Op::allreduce) shape.put_lead = static_cast<std::uint8_t>(std::max(parameters.values[3], 1));
  return shape;
}

/// One core's transfers in one step.
class ForestStep {
 public:
  ForestStep(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
             Step& step)
      : forest_(forest_for(problem, parameters.radix(), parameters)),
        op_(problem.op),
        slices_(cut(problem, whole(problem), forest_.trees)),
        chunk_(even_chunks(problem, parameters, slices_[0]).length),
        rounds_(ceil_div(slices_.length, chunk_)),
        rank_(rank),
        index_(index),
        step_(step) {}

  /// A result may have to go on in the very next step. So it is received first, and sent last, when
  /// it cannot hold up a partial result.
  void run() {
    for (int tree = 0; tree < forest_.trees && op_ != Op::broadcast; ++tree) send_up(tree);
    for (int tree = 0; tree < forest_.trees && op_ != Op::reduce; ++tree) pass_down(tree);
    for (int tree = 0; tree < forest_.trees && op_ != Op::broadcast; ++tree) combine(tree);
    step_.idle_until(next_);
  }

 private:
  using Node = Forest::Node;

  /// The chunk that a transfer carries in this step, which may be empty.
  ByteRange due(int tree, const Forest::Transfer& transfer) {
    if (index_ < transfer.step) {
      next_ = std::min<std::size_t>(next_, transfer.step);
      return {};
    }
    const std::size_t round = (index_ - transfer.step) / forest_.period;
    const std::size_t due_in = transfer.step + round * forest_.period;
    if (round + 1 < rounds_) next_ = std::min(next_, due_in + forest_.period);
    if (due_in != index_ || round >= rounds_) return {};
    return Pieces{slices_[to_size(tree)], chunk_}[round];
  }

  /// Where this core combines a chunk.
  [[nodiscard]] Block partial(int tree, ByteRange chunk) const {
    if (op_ == Op::allreduce || forest_.node(tree, rank_).parent == Forest::nobody) {
      return chunk.output();
    }
    const std::size_t round = (chunk.offset - slices_[to_size(tree)].offset) / chunk_;
    return chunk.at((to_size(tree) * partial_results + round % partial_results) * chunk_)
        .in(Buffer::scratch);
  }

  void send_up(int tree) {
    const Node& node = forest_.node(tree, rank_);
    if (node.parent == Forest::nobody) return;
    const ByteRange chunk = due(tree, node.up);
    if (chunk.bytes == 0) return;
    step_.send({node.parent, {tree, node.up.lane}, node.up.hint},
               node.first_child == Forest::nobody ? chunk.input() : partial(tree, chunk));
  }

  void combine(int tree) {
    const int first = forest_.node(tree, rank_).first_child;
    for (int child = first; child != Forest::nobody; child = forest_.node(tree, child).next_sibling) {
      const Forest::Transfer& up = forest_.node(tree, child).up;
      const ByteRange chunk = due(tree, up);
      if (chunk.bytes == 0) continue;
      const Block into = partial(tree, chunk);
      step_.append({child, {tree, up.lane}, up.hint}, child == first ? chunk.input() : into, into);
    }
  }

  void pass_down(int tree) {
    const Node& node = forest_.node(tree, rank_);
    const int lane = op_ == Op::allreduce ? forest_.trees + tree : tree;
    if (node.parent != Forest::nobody) {
      step_.receive_result({node.parent, {lane, node.down.lane}, node.down.hint},
                           due(tree, node.down).output());
    }
    for (int child = node.first_child; child != Forest::nobody;
         child = forest_.node(tree, child).next_sibling) {
      const Forest::Transfer& down = forest_.node(tree, child).down;
      step_.send_result({child, {lane, down.lane}, down.hint}, due(tree, down).output());
    }
  }

  const Forest& forest_;
  Op op_;
  Pieces slices_;  ///< One for each tree.
  std::size_t chunk_;
  std::size_t rounds_;
  int rank_;
  std::size_t index_;
  Step& step_;
  std::size_t next_ = never;
};

inline void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
                 Step& step) {
  ForestStep(problem, parameters, rank, index, step).run();
}

inline void add_candidates(const Problem& problem, const BufferBudget& /*budget*/,
                           Candidates& candidates) {
  if (problem.op == Op::allreduce) return candidates.add_radices({6, 10, 14}, Forest::most_trees);
  candidates.add_radices({2, 4}, wraps(*problem.group) ? 4 : 2);
}

inline base::Text why_unsupported(const Problem& problem, const Parameters& /*given*/) {
  if (problem.group->memo == nullptr) return base::Text("has no memory for its trees");
  return base::Text();
}

inline bool may_gain(const Problem& problem) { return problem.bytes >= 8192; }

inline constexpr auto declared = std::to_array(
    {Parameter{"trees", 1, Forest::most_trees}, Parameter{"a", 0, 9}, Parameter{"b", 0, 9}, Parameter{"c", 0, 9}});

inline constexpr Algorithm algorithm{.name = "packed-trees",
                                     .serves = ops(Op::broadcast, Op::reduce, Op::allreduce),
                                     .shape = shape,
                                     .step = step,
                                     .add_candidates = add_candidates,
                                     .why_unsupported = why_unsupported,
                                     .may_gain = may_gain,
                                     .parameters = declared,
                                     .pipelined = true,
                                     .streams_by_dma = true,
                                     .zero_copy = ops(Op::broadcast, Op::allreduce)};

}  // namespace tilecast::collectives::packed_trees
