#include "collectives/planner/planner.hpp"

#include <algorithm>
#include <bit>
#include <new>

#include "collectives/patterns/blocks.hpp"
#include "collectives/planner/tuning.hpp"

namespace tilecast::collectives {
namespace {

/// The size that stands for a problem's size class: 1, 2, 3, 4, 6, 8, 12, ... elements, rounded up.
/// All sizes from `steady_state` up are one class, since filling a pipeline no longer counts there.
std::size_t class_size(const Problem& problem, const BufferBudget& budget) {
  constexpr std::size_t steady_state = std::size_t{64} << 20U;
  const std::size_t element = problem.element_bytes;
  const std::size_t count = ceil_div(std::min(problem.bytes, steady_state), element);
  const std::size_t granularity = std::max<std::size_t>(std::bit_floor(count) / 2, 1);
  const std::size_t bytes = ceil_div(count, granularity) * granularity * element;
  // Sizes that fit a cell never share a class with those that do not.
  if (problem.bytes > budget.inline_bytes) return bytes;
  return std::min(bytes, budget.inline_bytes / element * element);
}

}  // namespace

bool Planner::CacheEntry::serve(const Query& query) {
  if (served(query)) return true;
  const bool fits = decision.algorithm != nullptr && adapt(decision, query);
  fitted = {query.problem.bytes, fits && query.problem.offsets.empty() ? query.problem.root : -1};
  return fits;
}

const Decision* Planner::look_up(const Query& query) {
  const Problem& problem = query.problem;
  if (query.choice.tuned != nullptr) {
    const auto with = [&](const Choice& choice) {
      return decide({problem, query.budget, choice, query.blocking, query.registry});
    };
    // The table knows nothing of this call's operator, nor of what the program took of the MPB.
    const Decision* tuned = with(tuned_choice(query));
    return tuned != nullptr ? tuned : with({});
  }
  CacheEntry* entry = &find_or_search(query, {class_size(problem, query.budget), 0});
  // The class's plan may not fit this call: a tree may keep rank order only from root 0.
  if (!entry->serve(query)) {
    entry = &find_or_search(query, {problem.bytes, problem.root});
    if (!entry->serve(query)) return nullptr;
  }
  latest_[static_cast<std::size_t>(problem.op)] = entry;
  return &entry->decision;
}

Planner::CacheEntry& Planner::find_or_search(const Query& query, SizeAndRoot instance) {
  for (std::size_t i = 0; i < std::min(searches_, entries_.size()); ++i) {
    CacheEntry& entry = entries_[i];
    if (entry.searched == instance && entry.key.match(query)) return entry;
  }
  Problem problem = query.problem;
  problem.bytes = instance.bytes;
  problem.root = instance.root;
  // These differ from call to call, and in an alltoall from core to core.
  problem.offsets = {};
  problem.output_offsets = {};
  problem.starts = problem.output_starts = nullptr;
  const CacheKey key{problem.op,
                     problem.arithmetic,
                     problem.order,
                     query.blocking,
                     problem.private_layout,
                     problem.element_bytes,
                     query.budget,
                     query.choice};
  // The oldest entry is evicted.
  return *new (&entries_[searches_++ % entries_.size()])
      CacheEntry{.key = key,
                 .searched = instance,
                 .fitted = {.root = -1},
                 .decision = search({problem, query.budget, query.choice, query.blocking,
                                     query.registry, query.may_offload && may_offload_})};
}

}  // namespace tilecast::collectives
