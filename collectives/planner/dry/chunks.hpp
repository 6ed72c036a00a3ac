// Each core's next send and next receive in a dry run, and how they depend on each other. It is to
// a dry run what collectives/executor/chunk_iterator.hpp is to the executor.
#pragma once

#include <cstddef>
#include <span>

#include "collectives/planner/dry/ranks.hpp"
#include "collectives/planner/dry/steps.hpp"

namespace tilecast::collectives {

/// Some bytes of a core's buffers, which are taken to lie end to end. The call is in place.
struct BufferSpan {
  std::size_t first = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t bytes() const { return end - first; }
  [[nodiscard]] bool overlaps(BufferSpan other) const {
    return first < other.end && other.first < end;
  }
  friend bool operator==(BufferSpan, BufferSpan) = default;
};

class DryChunks {
 public:
  /// The arguments must outlive it.
  DryChunks(const Problem& problem, const Schedule& schedule, const Shape& shape,
            StepWindows windows)
      : problem_(problem),
        slack_(shape.slack),
        steps_(problem, schedule, shape, windows),
        cores_(problem.size()) {}

  /// Puts every core at its first chunks.
  void rewind();
  DrySteps& steps() { return steps_; }
  /// One for each chunk that has been sent or received, and that of computing the steps.
  [[nodiscard]] std::size_t effort() const { return steps_.effort() + passed_; }

  [[nodiscard]] Tick send_tick(int rank) const { return cores_[rank].sends.tick; }
  [[nodiscard]] bool sending(int rank) const { return send_tick(rank) != steps_.ticks(); }
  [[nodiscard]] bool send_is_due(int rank) const { return send_tick(rank) <= receive_tick(rank); }
  [[nodiscard]] bool sends_in_first_step(int rank) const { return cores_[rank].sends.step == 0; }
  const Send& next_send(int rank) { return steps_.at<Send>(rank, cores_[rank].sends); }
  /// The next send, and those after it that have the same block.
  std::span<const Send> readers(int rank);
  BufferSpan sent_bytes(int rank);
  void pop_sends(int rank, std::size_t count = 1);

  [[nodiscard]] Tick receive_tick(int rank) const { return cores_[rank].receives.tick; }
  [[nodiscard]] bool receiving(int rank) const { return receive_tick(rank) != steps_.ticks(); }
  const Receive& next_receive(int rank) { return steps_.at<Receive>(rank, cores_[rank].receives); }
  BufferSpan received_bytes(int rank);
  /// True if the next receive is a local copy onto itself.
  bool receive_is_in_place(int rank);
  /// Calls `visit` with the length of each move that the next receive takes.
  template <class Visit>
  void for_each_move(int rank, const Visit& visit) {
    next_receive(rank).stride.for_each_run(
        cores_[rank].receives.offset, received_bytes(rank).bytes(),
        [&](std::size_t /*from*/, std::size_t /*done*/, std::size_t bytes) { visit(bytes); });
  }
  void pop_receive(int rank);

  // As `ChunkSource` describes them.
  bool send_is_ready(int rank) { return !send_awaits_receive(rank, cores_[rank].receives.item); }
  bool send_relays_receive(int rank);
  bool receive_is_transient(int rank);

 private:
  struct Core {
    DryCursor sends;
    DryCursor receives;
  };

  /// The block from `offset` on, and at most `bytes` of it.
  [[nodiscard]] BufferSpan range_of(int rank, const Block& block, std::size_t offset,
                                    std::size_t bytes) const;
  /// True if the next send overlaps a chunk that has yet to be received, from `item` of this tick
  /// on.
  bool send_awaits_receive(int rank, std::size_t item);

  const Problem& problem_;
  std::size_t slack_;
  std::size_t passed_ = 0;
  DrySteps steps_;
  ByRank<Core> cores_;
};

}  // namespace tilecast::collectives
