// Makes the loops' calls through tilecast's public interface, as a program would.
#pragma once

#include <span>
#include <string_view>

#include "bench/loops/workload.hpp"
#include "tilecast/tilecast.hpp"

namespace tilecast::bench {

class TeamLibrary {
 public:
  /// An empty algorithm is the job's own choice.
  explicit TeamLibrary(Team& team, std::string_view algorithm = {})
      : team_(team), options_{.algorithm = algorithm}, rank_(team.rank()) {}

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return team_.size(); }

  void call(const Workload& workload, int root) {
    const std::span<std::byte> all = workload.all();
    if (workload.cell().op.pair == PairOp::pingpong) {
      if (rank_ == root) team_.send(all, 1 - root);
      if (rank_ == 1 - root) team_.recv(all, root);
      return;
    }
    switch (workload.cell().op.collective) {
      case Op::barrier:
        return team_.barrier(options_);
      case Op::broadcast:
        return team_.broadcast(all, root, options_);
      case Op::scatter:
        return team_.scatter(workload.input_for(all), workload.block(rank_), root, options_);
      case Op::gather:
        return team_.gather(workload.input_for(workload.block(rank_)), all, root, options_);
      case Op::allgather:
        if (workload.in_place()) return team_.allgather(all, options_);
        return team_.allgather(workload.input_for(workload.block(rank_)), all, options_);
      case Op::alltoall:
        return team_.alltoall(workload.input_for(all), all, options_);
      case Op::scatterv:
      case Op::gatherv:
      case Op::allgatherv:
      case Op::alltoallv:
        return call_with_counts(workload, root);
      default:
        return with_type(workload.cell().element, [&]<class T>(T) { reduce<T>(workload, root); });
    }
  }

  void maximize(std::span<double> values) { team_.allreduce(values, max); }

 private:
  /// Out of line, so that the other calls' loops stay short.
  [[gnu::noinline]] void call_with_counts(const Workload& workload, int root) {
    const std::span<std::byte> all = workload.all();
    const std::span<std::byte> own = workload.block(rank_);
    const std::span<const std::size_t> counts = workload.counts();
    switch (workload.cell().op.collective) {
      case Op::scatterv:
        return team_.scatterv(workload.input_for(all), counts, own, root, options_);
      case Op::gatherv:
        return team_.gatherv(workload.input_for(own), all, counts, root, options_);
      case Op::allgatherv:
        return team_.allgatherv(workload.input_for(own), all, counts, options_);
      default:
        return team_.alltoallv(workload.input_for(all), counts, all, counts, options_);
    }
  }

  template <class T>
  void reduce(const Workload& workload, int root) {
    const std::span<T> all = elements_of<T>(workload.all());
    const std::span<T> input = elements_of<T>(workload.input_for(workload.all()));
    switch (workload.cell().op.collective) {
      case Op::reduce:
        return team_.reduce(input, all, sum, root, options_);
      case Op::allreduce:
        return team_.allreduce(input, all, sum, options_);
      case Op::reduce_scatter:
        return team_.reduce_scatter(input, elements_of<T>(workload.block(rank_)), sum, options_);
      default:
        return team_.scan(input, all, sum, options_);
    }
  }

  Team& team_;
  Options options_;
  int rank_;
};

}  // namespace tilecast::bench
