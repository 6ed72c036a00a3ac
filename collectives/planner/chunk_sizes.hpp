// The chunks that are worth trying for one schedule, from the longest down to a cell's payload.
#pragma once

#include <algorithm>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/planner/fit.hpp"
#include "collectives/planner/search.hpp"

namespace tilecast::collectives {

/// The shape of one segment of a plan, before its blocks are cut into chunks.
inline Shape uncut_shape(Problem problem, Plan plan) {
  plan.schedule.parameters.chunk = 0;
  if (plan.segment_bytes != 0) problem.bytes = plan.segment_bytes;
  return plan.schedule.shape(problem);
}

class ChunkSizes {
 public:
  ChunkSizes(const Query& query, const Schedule& schedule, const Shape& whole)
      : query_(query), whole_(whole), granularity_(granularity_of(query.problem)) {
    const std::size_t given = query.choice.parameters.chunk;
    if (schedule.protocol != Protocol::slots || whole.longest == 0) {
      chunk_ = std::max(schedule.parameters.chunk, granularity_);
    } else if (given != 0) {
      chunk_ = given - given % granularity_;
    } else {
      chunk_ = std::min(whole.longest, longest(1));
      if (schedule.parameters.chunk != 0) chunk_ = std::min(chunk_, schedule.parameters.chunk);
      may_vary_ = true;
    }
  }

  /// Zero after the last.
  [[nodiscard]] std::size_t current() const { return chunk_; }

  /// Moves to the longest chunk that allows one more in flight; from four in flight on, halves it.
  void next() {
    const BufferBudget& budget = query_.budget;
    if (!may_vary_ || chunk_ <= budget.inline_bytes) {
      chunk_ = 0;
      return;
    }
    const std::size_t line = query_.problem.chip().line_bytes;
    const int depth = depth_of(query_.problem, budget, whole_, chunk_);
    const std::size_t lines = ceil_div(chunk_, line);
    std::size_t shorter = (lines == 3 ? 2 : std::max<std::size_t>(lines / 2, 1)) * line;
    if (depth < 4 && longest(depth + 1) > shorter) shorter = longest(depth + 1);
    // Of all chunks that take as many ticks, the shortest leaves the most slots.
    shorter = ceil_div(ceil_div(whole_.longest, ceil_div(whole_.longest, shorter)), line) * line;
    if (shorter >= chunk_) shorter = budget.inline_bytes;
    chunk_ = shorter - shorter % granularity_;
  }

  /// Passes over the other chunks that need a slot.
  void skip_to_cell() {
    const std::size_t payload = query_.budget.inline_bytes;
    chunk_ = may_vary_ && chunk_ > payload ? payload - payload % granularity_ : 0;
  }

 private:
  [[nodiscard]] std::size_t longest(int depth) const {
    return longest_chunk(query_.problem, query_.budget, whole_, depth);
  }

  const Query& query_;
  const Shape& whole_;
  std::size_t granularity_;
  std::size_t chunk_ = 0;
  bool may_vary_ = false;  ///< Neither the spec nor the protocol fixes the chunk.
};

}  // namespace tilecast::collectives
