#include "collectives/planner/planner.hpp"

#include <algorithm>
#include <bit>
#include <new>

#include "collectives/patterns/blocks.hpp"

namespace tilecast::collectives {
namespace {

/// The size that stands for its class: 1, 2, 3, 4, 6, 8, 12, ... elements, and never less than the
/// problem's own until the start of a pipeline no longer counts.
std::size_t class_size(const Problem& problem, const BufferBudget& budget) {
  constexpr std::size_t endless = std::size_t{64} << 20U;
  const std::size_t element = problem.element_bytes;
  const std::size_t count = ceil_div(std::min(problem.bytes, endless), element);
  const std::size_t grain = std::max<std::size_t>(std::bit_floor(count) / 2, 1);
  const std::size_t bytes = ceil_div(count, grain) * grain * element;
  // What travels in its flag's line is in a class apart.
  if (problem.bytes > budget.inline_bytes) return bytes;
  return std::min(bytes, budget.inline_bytes / element * element);
}

}  // namespace

bool Planner::Entry::serve(const Query& request) {
  if (served(request)) return true;
  const bool fits = decision.algorithm != nullptr && adapt(decision, request);
  fitted = {request.problem.bytes,
            fits && request.problem.offsets.empty() ? request.problem.root : -1};
  return fits;
}

const Decision* Planner::look_up(const Query& request) {
  const Problem& problem = request.problem;
  Entry* entry = &find_or_search(request, {class_size(problem, request.budget), 0});
  // Such as a tree that keeps rank order only from root 0.
  if (!entry->serve(request)) {
    entry = &find_or_search(request, {problem.bytes, problem.root});
    if (!entry->serve(request)) return nullptr;
  }
  latest_[static_cast<std::size_t>(problem.op)] = entry;
  return &entry->decision;
}

Planner::Entry& Planner::find_or_search(const Query& request, Instance instance) {
  for (std::size_t i = 0; i < std::min(searches_, entries_.size()); ++i) {
    Entry& entry = entries_[i];
    if (entry.searched == instance && entry.terms.match(request)) return entry;
  }
  Problem problem = request.problem;
  problem.bytes = instance.bytes;
  problem.root = instance.root;
  // These differ from call to call, and in an alltoall from core to core.
  problem.offsets = {};
  problem.output_offsets = {};
  const Terms terms{problem.op,       problem.arithmetic,    problem.order,
                    request.blocking, problem.element_bytes, request.budget,
                    request.choice};
  // The oldest entry makes way.
  return *new (&entries_[searches_++ % entries_.size()]) Entry{
      .terms = terms,
      .searched = instance,
      .fitted = {.root = -1},
      .decision =
          search({problem, request.budget, request.choice, request.blocking, request.registry})};
}

}  // namespace tilecast::collectives
