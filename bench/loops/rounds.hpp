// The loop that is timed: checked calls of one cell, through any library.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>

#include "bench/loops/workload.hpp"

namespace tilecast::bench {

template <class L>
concept Library = requires(L& library, const Workload& workload, std::span<double> values) {
  { library.rank() } -> std::same_as<int>;
  { library.size() } -> std::same_as<int>;
  // One call. In a ping-pong the root, 0 or 1, sends to the other of the two.
  library.call(workload, /*root=*/0);
  // Outside the timed part: an allreduce for the maximum, which also serves as a barrier.
  library.maximize(values);
};

template <Library L>
class Rounds {
 public:
  /// The root goes round the first `roots` ranks.
  Rounds(L& library, const Cell& cell, int roots, std::byte* memory = nullptr)
      : library_(library),
        workload_(cell, library.rank(), library.size(), memory),
        roots_(cell.op == PairOp::pingpong ? 2 : roots) {}

  void run(std::uint64_t calls, Coverage coverage) {
    for (std::uint64_t made = 0; made < calls; ++made) {
      prepare(coverage);
      call();
      finish(coverage);
    }
  }

  // One round in its three parts, for a clock that covers only the second.
  void prepare(Coverage coverage) { workload_.prepare(round_, coverage); }
  void call() { library_.call(workload_, round_.root); }
  void finish(Coverage coverage) {
    workload_.check(round_, coverage);
    ++round_.number;
    if (++round_.root == roots_) round_.root = 0;
  }

  [[nodiscard]] std::span<const std::byte> memory() const { return workload_.all(); }

 private:
  L& library_;
  Workload workload_;
  int roots_;
  Round round_;
};

}  // namespace tilecast::bench
