#include "collectives/planner/planner.hpp"

#include <algorithm>
#include <bit>
#include <new>

#include "collectives/patterns/blocks.hpp"
#include "collectives/planner/dry/dry_run.hpp"
#include "collectives/planner/tuning.hpp"

namespace tilecast::collectives {
namespace {

struct SizeClass {
  std::size_t longest = 0;
  std::size_t typical = 0;  ///< As `Query::typical_bytes`.
};

/// Classes end at 1, 2, 3, 4, 6, 8, 12, ... elements. All sizes from `steady_state` up are one
/// class, since filling a pipeline no longer counts there.
///
/// Dry runs are exact enough for the size within a class to matter. They get twice as many classes,
/// and take the middle of each. A power of two, which programs favour, is a class of its own.
SizeClass class_of(const Problem& problem, const BufferBudget& budget) {
  constexpr std::size_t steady_state = std::size_t{64} << 20U;
  const bool fine = problem.has_dma() && has_dry_runs(problem, budget);
  const std::size_t element = problem.element_bytes;
  const std::size_t count = ceil_div(std::min(problem.bytes, steady_state), element);
  const std::size_t width = std::max<std::size_t>(std::bit_floor(count) / (fine ? 4 : 2), 1);
  std::size_t last = ceil_div(count, width) * width;
  std::size_t first = last + 1 - std::min(last, width);
  // Sizes that fit a cell, or a ring of up to three slots, never share a class with those that do
  // not.
  const auto split_after = [&](std::size_t bytes) {
    if (problem.bytes <= bytes) last = std::min(last, bytes / element);
    if (problem.bytes > bytes) first = std::max(first, bytes / element + 1);
  };
  split_after(budget.inline_bytes);
  if (!fine) return {last * element};
  const std::size_t line = problem.chip().line_bytes;
  for (const std::size_t slots : {1U, 2U, 3U}) split_after(budget.slot_bytes / line / slots * line);
  if (std::has_single_bit(count)) return {count * element};
  return {last * element, (first + last) / 2 * element};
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
  const SizeClass sizes = class_of(problem, query.budget);
  CacheEntry* entry = &find_or_search(query, {sizes.longest, 0}, sizes.typical);
  // The class's plan may not fit this call: a tree may keep rank order only from root 0.
  if (!entry->serve(query)) {
    entry = &find_or_search(query, {problem.bytes, problem.root}, 0);
    if (!entry->serve(query)) return nullptr;
  }
  latest_[static_cast<std::size_t>(problem.op)] = entry;
  return &entry->decision;
}

Planner::CacheEntry& Planner::find_or_search(const Query& query, SizeAndRoot instance,
                                             std::size_t typical_bytes) {
  for (std::size_t i = 0; i < std::min(searches_, entries_.size()); ++i) {
    CacheEntry& entry = entries_[i];
    if (entry.searched == instance && entry.typical_bytes == typical_bytes &&
        entry.key.match(query))
      return entry;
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
  const Query whole_class{problem,
                          query.budget,
                          query.choice,
                          query.blocking,
                          query.registry,
                          typical_bytes,
                          query.may_offload && may_offload_};
  const bool shares = shared_ != nullptr && has_dry_runs(problem, query.budget);
  // The oldest entry is evicted.
  return *new (&entries_[searches_++ % entries_.size()])
      CacheEntry{.key = key,
                 .searched = instance,
                 .typical_bytes = typical_bytes,
                 .fitted = {.root = -1},
                 .decision = shares ? shared_->search(whole_class) : search(whole_class)};
}

}  // namespace tilecast::collectives
