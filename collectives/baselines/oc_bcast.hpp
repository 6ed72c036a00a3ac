// The protocol of OC-Bcast (Petrović and others, SPAA 2012). A parent puts a chunk in one of two
// buffers in its own MPB and notifies two children, who notify their siblings along a binary tree.
// Each child gets the chunk into its own MPB, sets its done flag at the parent, notifies its own
// children, and only then copies the chunk to private memory.
//
//   | notify | done 1 ... done k | buffer 0 | buffer 1 |
//
// A flag holds its chunk's sequence number plus one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/memory/inplace_vector.hpp"
#include "collectives/schedule/task.hpp"
#include "rma/channel/channel.hpp"

namespace tilecast::collectives {

/// A core's neighbours in the tree of a pipelined broadcast, as ranks.
struct TreeNode {
  /// Finds them in the schedule's first chunk. `step` is working space.
  TreeNode(const Task& task, int rank, Step& step);

  [[nodiscard]] bool is_root() const { return parent < 0; }

  int parent = -1;
  std::uint32_t child_number = 0;  ///< Among the parent's children, from 1.
  std::uint32_t children = 0;
  base::InplaceVector<int, 2> siblings_to_notify;
  base::InplaceVector<int, 2> children_to_notify;
};

template <mpb::Port P>
class OcBroadcast {
 public:
  OcBroadcast(P& port, rma::Channel<P>& channel, const rma::WaitMode& mode)
      : port_(port), channel_(channel), mode_(mode) {}

  void run(const Task& task, const TreeNode& node) {
    const Parameters& parameters = task.plan.schedule.parameters;
    const std::size_t bytes = task.problem.bytes;
    const std::size_t chunks = (bytes - 1) / parameters.chunk + 1;
    const rma::Extent buffers = channel_.layout().after(task.plan.schedule.flag_lines());
    const std::uint32_t line = channel_.layout().line_bytes;
    const std::uint32_t buffer_bytes = buffers.bytes / line / 2 * line;
    const rma::Sequence first = channel_.reserve(chunks);
    group_ = task.problem.group;
    new_tree_ = task.problem.root != last_root_;

    for (std::size_t index = 0; index < chunks; ++index) {
      const std::size_t offset = index * parameters.chunk;
      const mpb::Address buffer{port_.core(), buffers.offset + (index % 2 == 0 ? 0 : buffer_bytes)};
      pass_on(node, first + index + 1, index >= 2, buffer,
              {task.buffers.output + offset, std::min(parameters.chunk, bytes - offset)});
    }
    await_children(node, first + chunks);

    last_root_ = task.problem.root;
    last_end_ = first + chunks;
    channel_.credits().acknowledge(last_end_);
    channel_.credits().publish();
  }

  /// The flags are fresh, so any core may write them.
  void restart() {
    last_root_ = -1;
    last_end_ = channel_.next();
    channel_.credits().all_passed(last_end_);
  }

 private:
  void pass_on(const TreeNode& node, rma::Sequence count, bool buffer_used, mpb::Address buffer,
               std::span<std::byte> chunk) {
    if (!node.is_root()) {
      mode_.await(port_, {flag(port_.core(), 0), count});
      notify(node.siblings_to_notify, count);
    }
    if (buffer_used) await_children(node, count - 2);
    if (node.is_root()) {
      rma::move(port_, {.from_private = chunk.data(), .to_address = buffer, .bytes = chunk.size()});
      notify(node.children_to_notify, count);
      return;
    }
    const int parent = group_->core(node.parent);
    rma::move(
        port_,
        {.from_address = {parent, buffer.offset}, .to_address = buffer, .bytes = chunk.size()});
    port_.write_flag({flag(parent, node.child_number), count});
    notify(node.children_to_notify, count);
    rma::move(port_, {.from_address = buffer, .to_private = chunk.data(), .bytes = chunk.size()});
  }

  void notify(std::span<const int> ranks, rma::Sequence count) {
    for (const int rank : ranks) {
      // With another root the flag had another writer, which may not be finished with it.
      if (new_tree_) channel_.credits().passed(rank, last_end_, mode_);
      port_.write_flag({flag(group_->core(rank), 0), count});
    }
  }

  void await_children(const TreeNode& node, rma::Sequence count) {
    for (std::uint32_t child_number = 1; child_number <= node.children; ++child_number) {
      mode_.await(port_, {flag(port_.core(), child_number), count});
    }
  }

  [[nodiscard]] mpb::Address flag(int core, std::uint32_t index) const {
    return {core, channel_.layout().line(index)};
  }

  P& port_;
  rma::Channel<P>& channel_;
  const rma::WaitMode& mode_;
  const Group* group_ = nullptr;
  bool new_tree_ = false;
  int last_root_ = -1;
  rma::Sequence last_end_ = 0;
};

}  // namespace tilecast::collectives
