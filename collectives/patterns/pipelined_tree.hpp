// Broadcast, reduce and allreduce over any spanning tree. In each step every edge carries
// one chunk, so a tree of height H needs H - 1 steps more than there are chunks. A tree lists its
// deepest subtree first: that child is the first to be sent to, and the last to be awaited.
#pragma once

#include <concepts>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/schedule.hpp"

namespace tilecast::collectives::pipelined_tree {

/// A core's place in a tree.
struct Node {
  int depth = 0;
  int parent = 0;       ///< A rank. The root has none.
  int child_index = 0;  ///< Which of its parent's children it is.
  int children = 0;
};

template <class T>
concept Tree = requires(const T& tree, int rank, int child_index) {
  { tree.height() } -> std::same_as<int>;
  { tree.most_children() } -> std::same_as<int>;
  { tree.node(rank) } -> std::same_as<Node>;
  { tree.child(rank, child_index) } -> std::same_as<int>;
};

/// One core's part in the pipelines of chunks that run up and down a tree.
template <Tree T>
class Pipeline {
 public:
  Pipeline(const T& tree, const Pieces& chunks, int rank, std::size_t index, Step& step)
      : tree_(tree),
        chunks_(chunks),
        node_(tree.node(rank)),
        rank_(rank),
        index_(index),
        step_(step) {}

  /// The root sends its first chunk in step `start`, and a core at depth d does so d steps later.
  void broadcast(std::size_t start, Lanes lanes) {
    const std::size_t first_send = start + to_size(node_.depth);
    if (node_.depth > 0) step_.receive_result({node_.parent, lanes}, due(first_send - 1).output());
    if (node_.children == 0) return;
    const Block chunk = due(first_send).output();
    for (int child_index = 0; child_index < node_.children; ++child_index) {
      step_.send_result({tree_.child(rank_, child_index), lanes}, chunk);
    }
  }

  /// The deepest cores send their first chunk in step 0. A partial result lives for one step.
  void reduce(const RotatingScratch& scratch) {
    const auto partial = [&](ByteRange chunk, std::size_t leaves_in) {
      return node_.depth == 0 ? chunk.output() : scratch.buffer(leaves_in, chunk.at(0));
    };
    const std::size_t first_send = to_size(tree_.height() - node_.depth);
    if (node_.depth > 0) {
      const ByteRange chunk = due(first_send);
      step_.send({node_.parent, {.in = node_.child_index}},
                 node_.children == 0 ? chunk.input() : partial(chunk, index_));
    }
    if (node_.children == 0) return;
    const ByteRange chunk = due(first_send - 1);
    if (chunk.bytes == 0) return;
    const Block into = partial(chunk, index_ + 1);
    Block operand = chunk.input();
    for (int child_index = node_.children - 1; child_index >= 0; --child_index) {
      step_.append({tree_.child(rank_, child_index), {.in = child_index}}, operand, into);
      operand = into;
    }
    if (node_.depth > 0) step_.mark_transient();
  }

  /// The next step in which this core has a chunk to send or receive.
  [[nodiscard]] std::size_t next() const { return next_; }

 private:
  ByteRange due(std::size_t first) { return chunk_due(chunks_, first, index_, next_); }

  const T& tree_;
  Pieces chunks_;
  Node node_;
  int rank_;
  std::size_t index_;
  Step& step_;
  std::size_t next_ = never;
};

// The functions of a schedule, whose tree is `T(problem, parameters)`.

template <Tree T>
Shape shape(const Problem& problem, const Parameters& parameters) {
  const T tree(problem, parameters);
  const std::size_t height = to_size(tree.height());
  const Pieces chunks = chunks_of(whole(problem), parameters);
  Shape shape{.steps = chunks.count() + height - 1, .longest = chunks.length};
  if (problem.op == Op::broadcast) return shape;
  shape.in_lanes = tree.most_children();
  shape.scratch_bytes = height > 1 ? RotatingScratch(problem, chunks.length).bytes() : 0;
  if (problem.op == Op::reduce) return shape;
  // The results come down in lanes of their own while later chunks still go up.
  shape.steps += height;
  if (height > 1) {
    ++shape.out_lanes;
    ++shape.in_lanes;
  }
  return shape;
}

template <Tree T>
void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
          Step& step) {
  const T tree(problem, parameters);
  const Pieces chunks = chunks_of(whole(problem), parameters);
  Pipeline<T> pipeline(tree, chunks, rank, index, step);
  if (problem.op == Op::broadcast) {
    pipeline.broadcast(0, {});
  } else {
    pipeline.reduce({problem, chunks.length});
  }
  if (problem.op == Op::allreduce) {
    const Lanes down = tree.height() > 1 ? Lanes{1, tree.most_children()} : Lanes{};
    pipeline.broadcast(to_size(tree.height()), down);
  }
  step.idle_until(pipeline.next());
}

}  // namespace tilecast::collectives::pipelined_tree
