// Finds the algorithm, the parameters and the chunk that the cost model expects to be fastest.
#pragma once

#include "base/text/text.hpp"
#include "collectives/registry/spec.hpp"
#include "collectives/schedule/schedule.hpp"
#include "mpb/port/costs.hpp"

namespace tilecast::collectives {

/// What the planner is asked. It holds references, which must outlive it.
struct Query {
  const Problem& problem;
  const BufferBudget& budget;
  const Choice& choice;
  /// Only a blocking call can use a published protocol. Others run its schedule on slots.
  bool blocking = true;
  const Registry& registry = builtin_registry;
  /// If the plan is to serve shorter calls too, the size at which dry runs compare. Otherwise zero.
  std::size_t typical_bytes = 0;
  bool may_offload = true;  ///< In a job with offload engines, the call runs on them.
};

struct Decision {
  const Algorithm* algorithm = nullptr;  ///< Null if nothing fits.
  Plan plan;
  /// The segment length that the search chose. `adapt` starts from it for each size, so that one
  /// size's shorter segments do not carry over to the next.
  std::size_t longest_segment = 0;

  /// With every parameter, so that naming it gives the same plan.
  [[nodiscard]] base::Text spec() const {
    return print_spec({algorithm, plan.schedule.parameters});
  }
};

/// `auto` never picks a published protocol, because a team pays two barriers to switch to one.
Decision search(const Query& query);

/// True if `search` would find something. It times nothing, so it is far quicker.
bool has_plan(const Query& query);

/// A sentence that says why no plan fits.
base::Text refusal(const Query& query);

/// Checks that a decision for a similar problem serves this one too, and cuts its segments.
bool adapt(Decision& decision, const Query& query);

/// Calls `visit` for each schedule that `search` would consider, with its best chunk.
using Visitor = void (*)(const Decision& candidate, mpb::Picoseconds predicted, void* context);
void list_candidates(const Query& query, Visitor visit, void* context);

}  // namespace tilecast::collectives
