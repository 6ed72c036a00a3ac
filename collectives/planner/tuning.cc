#include "collectives/planner/tuning.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/text/size.hpp"
#include "collectives/schedule/spec_text.hpp"

namespace tilecast::collectives {
namespace {

/// A chunk or parameters that differ are left to the cost model.
Choice common_part(Choice below, const Choice& above) {
  Parameters& parameters = below.parameters;
  if (below.algorithm != above.algorithm || parameters.zero_copy != above.parameters.zero_copy) {
    return {};
  }
  if (parameters.chunk != above.parameters.chunk) parameters.chunk = 0;
  if (parameters.values != above.parameters.values) parameters.values = {};
  return below;
}

}  // namespace

Choice tuned_choice(const Query& query) {
  const Problem& problem = query.problem;
  // Any other team has another shape than the job, on which the table was measured.
  if (problem.size() != problem.chip().cores || !std::ranges::is_sorted(problem.group->cores)) {
    return {};
  }
  const auto parse = [&](std::string_view spec) {
    base::Text ignored;  // The launcher has checked every spec.
    return parse_spec(problem.op, spec, ignored, query.registry).value_or(Choice{});
  };
  std::string_view below;
  for (std::optional rest = query.choice.tuned->text; rest;) {
    const Halves entry = split_at(*rest, ' ');
    const auto [size, spec] = split_at(entry.before, '=');
    const std::uint64_t bytes = base::parse_size(size).value_or(0);
    if (bytes == problem.bytes) return parse(spec.value_or(""));
    if (bytes > problem.bytes) return common_part(parse(below), parse(spec.value_or("")));
    below = spec.value_or("");
    rest = entry.after;
  }
  return {};
}

}  // namespace tilecast::collectives
