// The cores' clocks in a dry run, and the order in which the cores take their turns.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "collectives/planner/dry/ranks.hpp"
#include "mpb/port/costs.hpp"

namespace tilecast::collectives {

class DryTurns {
 public:
  using Picoseconds = mpb::Picoseconds;

  /// No core can affect another sooner than `lookahead` after its own time.
  DryTurns(int ranks, Picoseconds lookahead) : lookahead_(lookahead), cores_(ranks) {}

  /// Sets all clocks to zero. No core may be queued.
  void reset() { cores_.reset(); }
  Picoseconds& clock(int rank) { return cores_[rank].clock; }
  /// From now on, the core takes its turns as if its clock showed `time` at least.
  void postpone(int rank, Picoseconds time) { cores_[rank].earliest_turn = time; }

  /// Queues a core that is not queued, and moves its clock on to `time`.
  void wake(int rank, Picoseconds time = 0) {
    clock(rank) = std::max(clock(rank), time);
    queue_[queued_++] = {turn_time(rank), rank};
    std::push_heap(queue_.data(), queue_.data() + queued_, std::greater<>());
  }

  [[nodiscard]] bool empty() const { return queued_ == 0; }
  /// Takes the earliest core from the queue.
  int next() {
    std::pop_heap(queue_.data(), queue_.data() + queued_, std::greater<>());
    return queue_[--queued_].rank;
  }

  /// Queues the running core again, if an earlier one could still do something that it would meet.
  bool yields(int rank) {
    if (empty() || turn_time(rank) <= queue_[0].time + lookahead_) return false;
    wake(rank);
    return true;
  }

 private:
  struct Core {
    Picoseconds clock = 0;
    Picoseconds earliest_turn = 0;
  };

  struct Turn {
    Picoseconds time = 0;
    int rank = 0;

    friend bool operator>(Turn a, Turn b) {
      return a.time != b.time ? a.time > b.time : a.rank > b.rank;
    }
  };

  [[nodiscard]] Picoseconds turn_time(int rank) const {
    return std::max(cores_[rank].clock, cores_[rank].earliest_turn);
  }

  Picoseconds lookahead_;
  ByRank<Core> cores_;
  std::size_t queued_ = 0;
  base::Uninitialised<Turn, most_dry_cores> queue_;  ///< A heap.
};

}  // namespace tilecast::collectives
