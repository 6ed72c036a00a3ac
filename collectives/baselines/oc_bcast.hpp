// OC-Bcast's way of moving chunks down a tree. A parent puts a chunk in one of two buffers in its
// own MPB and notifies two children, who pass the notice on through a binary tree of siblings.
// Each child gets the chunk into its own MPB, sets its done flag at the parent, notifies its own
// children, and only then copies the chunk to private memory.
//
//   | notify | done 1 ... done k | buffer 0 | buffer 1 |
//
// Flags hold the position after the chunk that they speak of.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "collectives/schedule/task.hpp"
#include "rma/channel/channel.hpp"

namespace tilecast::collectives {

/// A core's place in the tree of a pipelined broadcast, as ranks.
class TreeNode {
 public:
  /// Reads it off the schedule's first chunk. `step` is working space.
  TreeNode(const Task& task, int rank, Step& step);

  [[nodiscard]] bool is_root() const { return parent_ < 0; }
  [[nodiscard]] int parent() const { return parent_; }
  /// Among the parent's children, from 1.
  [[nodiscard]] std::uint32_t place() const { return place_; }
  [[nodiscard]] std::uint32_t children() const { return children_; }
  [[nodiscard]] std::span<const int> siblings_to_notify() const { return siblings_.ranks(); }
  [[nodiscard]] std::span<const int> children_to_notify() const { return first_children_.ranks(); }

 private:
  /// Those below `node` in the notification tree, whose root, node 0, is the parent.
  class Pair {
   public:
    Pair() = default;
    Pair(std::span<const Send> children, std::size_t node);
    [[nodiscard]] std::span<const int> ranks() const { return {ranks_.data(), count_}; }

   private:
    std::array<int, 2> ranks_{};
    std::size_t count_ = 0;
  };

  int parent_ = -1;
  std::uint32_t place_ = 0;
  std::uint32_t children_ = 0;
  Pair siblings_;
  Pair first_children_;
};

template <mpb::Port P>
class OcBroadcast {
 public:
  OcBroadcast(P& port, rma::Channel<P>& channel) : port_(port), channel_(channel) {}

  void run(const Task& task, const TreeNode& family) {
    const Parameters& parameters = task.plan.schedule.parameters;
    const std::size_t bytes = task.problem.bytes;
    const std::size_t chunks = (bytes - 1) / parameters.chunk + 1;
    const rma::Extent buffers =
        channel_.layout().after(task.plan.schedule.flag_lines());
    const std::uint32_t line = channel_.layout().line_bytes;
    const std::uint32_t buffer_bytes = buffers.bytes / line / 2 * line;
    const rma::Sequence first = channel_.reserve(chunks);
    group_ = task.problem.group;
    new_tree_ = task.problem.root != last_root_;

    for (std::size_t index = 0; index < chunks; ++index) {
      const std::size_t offset = index * parameters.chunk;
      const mpb::Address buffer{port_.core(), buffers.offset + (index % 2 == 0 ? 0 : buffer_bytes)};
      pass_on(family, first + index + 1, index >= 2, buffer,
              {task.buffers.output + offset, std::min(parameters.chunk, bytes - offset)});
    }
    await_children(family, first + chunks);

    last_root_ = task.problem.root;
    last_end_ = first + chunks;
    channel_.progress().reach(last_end_);
    channel_.progress().publish();
  }

  /// The flags are fresh, so any core may write them.
  void restart() {
    last_root_ = -1;
    last_end_ = channel_.next();
    channel_.progress().all_passed(last_end_);
  }

 private:
  void pass_on(const TreeNode& family, rma::Sequence count, bool buffer_used, mpb::Address buffer,
               std::span<std::byte> chunk) {
    if (!family.is_root()) {
      rma::wait(port_, {flag(port_.core(), 0), count});
      notify(family.siblings_to_notify(), count);
    }
    if (buffer_used) await_children(family, count - 2);
    if (family.is_root()) {
      rma::move(port_, {.from_private = chunk.data(), .to_mpb = buffer, .bytes = chunk.size()});
      notify(family.children_to_notify(), count);
      return;
    }
    const int parent = group_->core(family.parent());
    rma::move(port_,
              {.from_mpb = {parent, buffer.offset}, .to_mpb = buffer, .bytes = chunk.size()});
    port_.write_flag({flag(parent, family.place()), count});
    notify(family.children_to_notify(), count);
    rma::move(port_, {.from_mpb = buffer, .to_private = chunk.data(), .bytes = chunk.size()});
  }

  void notify(std::span<const int> ranks, rma::Sequence count) {
    for (const int rank : ranks) {
      // With another root the flag had another writer, which may not be finished with it.
      if (new_tree_) channel_.progress().passed(rank, last_end_, nullptr);
      port_.write_flag({flag(group_->core(rank), 0), count});
    }
  }

  void await_children(const TreeNode& family, rma::Sequence count) {
    for (std::uint32_t place = 1; place <= family.children(); ++place) {
      rma::wait(port_, {flag(port_.core(), place), count});
    }
  }

  [[nodiscard]] mpb::Address flag(int core, std::uint32_t index) const {
    return {core, channel_.layout().line(index)};
  }

  P& port_;
  rma::Channel<P>& channel_;
  const Group* group_ = nullptr;
  bool new_tree_ = false;
  int last_root_ = -1;
  rma::Sequence last_end_ = 0;
};

}  // namespace tilecast::collectives
