// Broadcast, reduce and allreduce over the trees of a `Forest`. Each tree carries a slice of the
// vector, one chunk in each period.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/forest.hpp"
#include "collectives/patterns/team_grid.hpp"
#include "collectives/schedule/pacing.hpp"
#include "collectives/schedule/schedule.hpp"

namespace tilecast::collectives::forest_pipeline {

/// In a reduce a partial result lives for three steps, and DMA may read it for some more.
inline constexpr std::size_t partial_results = 8;

static_assert(steps_per_buffered_hop <= held_ticks + 1,
              "a held chunk must be forwarded before the executor frees its slot");

/// Chunks of nearly one length, because a short last round takes as many steps as a full one.
inline Pieces even_chunks(const Problem& problem, const Parameters& parameters, ByteRange slice) {
  const Pieces longest = chunks_of(slice, parameters);
  const std::size_t line = problem.chip().line_bytes;
  if (longest.length % line != 0 || line % problem.element_bytes != 0) return longest;
  return {slice, ceil_div(ceil_div(slice.bytes, longest.count()), line) * line};
}

/// One core's transfers in one step.
class ForestStep {
 public:
  ForestStep(const Forest& forest, const Problem& problem, const Parameters& parameters, int rank,
             std::size_t index, Step& step)
      : forest_(forest),
        op_(problem.op),
        slices_(cut(problem, whole(problem), forest_.trees)),
        chunk_(even_chunks(problem, parameters, slices_[0]).length),
        rounds_(ceil_div(slices_.length, chunk_)),
        rank_(rank),
        index_(index),
        step_(step) {}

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

  /// True if the child's chunk completes a partial result that leaves one buffered hop later. Not
  /// in a reduce: there no results come back with credit, so a core should free its slots early.
  [[nodiscard]] bool is_transient(int tree, int child) const {
    const Node& node = forest_.node(tree, rank_);
    const Node& from = forest_.node(tree, child);
    return op_ == Op::allreduce && node.parent != Forest::nobody &&
           from.next_sibling == Forest::nobody &&
           node.up.step == from.up.step + steps_per_buffered_hop;
  }

  void combine(int tree) {
    const int first = forest_.node(tree, rank_).first_child;
    for (int child = first; child != Forest::nobody;
         child = forest_.node(tree, child).next_sibling) {
      const Forest::Transfer& up = forest_.node(tree, child).up;
      const ByteRange chunk = due(tree, up);
      if (chunk.bytes == 0) continue;
      const Block into = partial(tree, chunk);
      step_.append({child, {tree, up.lane}, up.hint}, child == first ? chunk.input() : into, into);
      if (is_transient(tree, child)) step_.mark_transient();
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

// The functions of a schedule, whose trees are `forest_of(problem, parameters)`.

template <auto forest_of>
Shape shape(const Problem& problem, const Parameters& parameters) {
  const Forest& forest = forest_of(problem, parameters);
  const Pieces chunks =
      even_chunks(problem, parameters, cut(problem, whole(problem), forest.trees)[0]);
  Shape shape{.steps = (chunks.count() - 1) * forest.period + forest.steps,
              .longest = chunks.length,
              .out_lanes = forest.trees,
              .in_lanes = forest.down_lanes};
  if (problem.op == Op::allreduce) {
    shape.out_lanes *= 2;
    shape.put_lead = 1;  // The results bring the credit for the partial results' slots.
    shape.buffers_transients = true;
  } else if (problem.op == Op::reduce) {
    shape.in_lanes = forest.up_lanes;
    shape.scratch_bytes = partial_results * to_size(forest.trees) * chunks.length;
  } else if (parameters.zero_copy == ZeroCopy::on) {
    shape.slack = steps_per_buffered_hop - 1;
  }
  return shape;
}

template <auto forest_of>
void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
          Step& step) {
  ForestStep(forest_of(problem, parameters), problem, parameters, rank, index, step).run();
}

inline base::Text why_unsupported(const Problem& problem, const Parameters& /*given*/) {
  if (problem.size() > Forest::most_cores) {
    return base::Text("serves at most ", Forest::most_cores, " cores");
  }
  return why_no_table(*problem.group, forest_bytes(*problem.group, 1));
}

/// More links save at most the vector's time on one. That is too little for the trees' depth if it
/// is less than starting a transfer for every fourth core along a side of the team.
inline bool may_gain(const Problem& problem) {
  const mpb::Costs& costs = problem.chip().costs;
  const auto depth = static_cast<std::uint64_t>(ceil_root(problem.size(), 2));
  const auto hop = static_cast<std::uint64_t>(costs.issue + costs.setup + costs.startup);
  const auto line = static_cast<std::uint64_t>(
      std::max({costs.link_service, costs.port_service, mpb::Picoseconds{1}}));
  return problem.bytes / problem.chip().line_bytes >= depth * hop / line / 4;
}

}  // namespace tilecast::collectives::forest_pipeline
