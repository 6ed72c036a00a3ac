#include "cli/planning/table_warnings.hpp"

#include <cstddef>
#include <iostream>
#include <string>

#include "collectives/planner/search.hpp"

namespace tilecast::cli {
namespace {

void warn(const std::string& message) { std::cerr << "tilecast: warning: " + message + '\n'; }

void warn_of_core_count(const TuningTable& table, int cores) {
  base::Text others;
  for (const int count : table.core_counts()) {
    others.append(base::Text(others.empty() ? " (it has " : ", ", count));
  }
  if (!others.empty()) others.append(')');
  warn(table.origin() + " has no points for a core count of " + std::to_string(cores) +
       std::string(others.view()) + ", so the planner decides");
}

/// Empty if the entry can run.
std::string why_unusable(const TunedPoint& point, const std::string& spec, const PlanTarget& job,
                         const collectives::Registry& registry) {
  collectives::Problem problem = job.problem(point.op, point.bytes);
  // A reduction of this size has shorter elements than doubles.
  while (problem.bytes % problem.element_bytes != 0) problem.element_bytes /= 2;
  base::Text unused;  // The table has checked its specs.
  const collectives::Choice choice = parse_spec(point.op, spec, unused, registry).value();
  const collectives::Query query{problem, job.budget(), choice, true, registry};
  return has_plan(query) ? "" : std::string(refusal(query).view());
}

}  // namespace

void warn_of_unused_entries(const TuningTable& table, const PlanTarget& job) {
  const int cores = job.world().size;
  if (!table.core_counts().contains(cores)) return warn_of_core_count(table, cores);
  std::string first;
  std::size_t count = 0;
  for (const auto& [point, entry] : table.entries()) {
    const std::string reason =
        point.cores == cores ? why_unusable(point, entry.spec, job, table.registry()) : "";
    if (reason.empty() || count++ > 0) continue;
    first = entry.origin + ": the planner decides in place of this entry, since " + reason;
  }
  if (count > 1) first += "; " + std::to_string(count) + " entries in all cannot run in this job";
  if (count > 0) warn(first);
}

}  // namespace tilecast::cli
